//! Whether the context window holds what an agent will send.
//!
//! An engine's own word decides. A catalogue's can fail the check but never pass it. Otherwise one
//! long prompt must be accepted, and read whole.

use super::{
    Next, Plan,
    catalogue::{Catalogue, Window, ids_of},
    client::Client,
    conversation::{SAY_PONG, SYSTEM_PROMPT},
};
use crate::{
    diagnose::{Cause, Detail, Notice, Problem},
    dialect::Prompt,
    json::Fields,
    reply::{Expectation, Response, Wanted},
};

/// The least cap that OpenAI's Responses API takes.
const REPLY_TOKENS: u64 = 16;
/// Room for the words around the filler, and for the chat template's own.
const FRAME_TOKENS: u64 = 192;
/// With its space, each is one token to every tokenizer, and to gateways that count four bytes as one.
const FILLER: [&str; 7] = [" the", " and", " for", " you", " not", " are", " all"];

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    List,
    /// Ollama's list of loaded models.
    Loaded,
    LongPrompt,
    /// The same prompt, for a server that only streams.
    StreamedLongPrompt,
}

#[derive(Clone)]
pub(super) struct ContextCheck {
    needed: u64,
    stage: Stage,
    /// The window, if the engine has told it.
    pub tokens: Option<u64>,
    pub notice: Option<Notice>,
}

impl ContextCheck {
    pub fn new(needed: u64) -> Self {
        Self {
            needed,
            stage: Stage::List,
            tokens: None,
            notice: None,
        }
    }

    pub fn plan(&self, client: &Client) -> Plan {
        let path = match self.stage {
            Stage::List => format!("{}/models", client.base_path),
            Stage::Loaded => format!("{}/api/ps", client.base_path.trim_end_matches("/v1")),
            Stage::LongPrompt | Stage::StreamedLongPrompt => return self.long_prompt(client),
        };
        client.get(&path, &[]).into_glance()
    }

    /// A look at metadata that fails only leads on to the long prompt.
    pub fn handle(&mut self, client: &Client, response: &Response) -> Next {
        match self.stage {
            Stage::List => {
                let mut catalogue = Catalogue::default();
                let _ = catalogue.add(&response.json, &client.target);
                self.consult(client, &catalogue)
            }
            Stage::Loaded => {
                let mut loaded = response.json.list("models").iter();
                let ids = ids_of(&client.model);
                let model = loaded.find(|model| ids.iter().any(|id| id == model.text("name")));
                let tokens = model.and_then(|model| model["context_length"].as_u64());
                self.judge_window(tokens.filter(|&tokens| tokens > 0).map(Window::Served))
            }
            Stage::LongPrompt | Stage::StreamedLongPrompt => self.judge_long_prompt(response),
        }
    }

    /// Starts from the list of models, which saves asking for it.
    pub fn consult(&mut self, client: &Client, catalogue: &Catalogue) -> Next {
        let window = catalogue.window(&client.model);
        if window.is_none() && catalogue.is_ollamas {
            self.stage = Stage::Loaded;
            return Next::Request;
        }
        self.judge_window(window)
    }

    fn judge_window(&mut self, window: Option<Window>) -> Next {
        let (tokens, detail) = match window {
            Some(Window::Served(tokens)) => (tokens, Detail::WindowTooSmall),
            Some(Window::Advertised(tokens)) if tokens < self.needed => {
                (tokens, Detail::ModelTooSmall)
            }
            Some(Window::Advertised(_)) | None => {
                self.stage = Stage::LongPrompt;
                return Next::Request;
            }
        };
        self.tokens = Some(tokens);
        if tokens >= self.needed {
            return Next::Pass;
        }
        // If the policy tries again, the server may have been restarted with another window.
        self.stage = Stage::List;
        Next::Fail(Problem {
            context_tokens: Some(tokens),
            ..Problem::new(Cause::ContextTooSmall, detail)
        })
    }

    fn filler_tokens(&self) -> u64 {
        self.needed.saturating_sub(FRAME_TOKENS + REPLY_TOKENS)
    }

    fn long_prompt(&self, client: &Client) -> Plan {
        // The start differs between runs, since a prompt cache may lower the count that comes back.
        let mut user = format!("Sample {}:", client.seed);
        user.extend(
            FILLER
                .into_iter()
                .cycle()
                .take(self.filler_tokens() as usize),
        );
        user.extend(["\n", SAY_PONG]);
        let prompt = Prompt {
            // Without one, some templates put in a long system prompt of their own.
            system: client.target.checks.plays_agent().then_some(SYSTEM_PROMPT),
            user,
            ..Prompt::default()
        };
        // A chat stream has usage only on request, and some servers refuse that request.
        let expectation = Expectation {
            stream: self.stage == Stage::StreamedLongPrompt,
            cap: REPLY_TOKENS,
            strict: false,
            ..client.expect(Wanted::Anything)
        };
        client.ask(&prompt, expectation)
    }

    fn judge_long_prompt(&mut self, response: &Response) -> Next {
        if let Some(problem) = response.problem {
            return self.judge_refusal(problem);
        }
        let turn = response.turn.as_ref();
        let counted = turn
            .and_then(|turn| turn.input_tokens)
            .filter(|&tokens| tokens > 0);
        // LM Studio's overflow is a reply with nothing in it.
        let is_empty = turn.is_some_and(|turn| {
            turn.text.is_empty() && !turn.reasoned && turn.output_tokens.unwrap_or(0) == 0
        });
        if counted.map_or(is_empty, |tokens| tokens < self.filler_tokens()) {
            let cut = Problem::new(Cause::ContextTooSmall, Detail::PromptCut);
            return Next::fail_on(response, cut);
        }
        self.notice = counted.is_none().then_some(Notice::ContextUnverified);
        Next::Pass
    }

    fn judge_refusal(&mut self, problem: Problem) -> Next {
        if problem.is_because(Detail::StreamsOnly) && self.stage == Stage::LongPrompt {
            self.stage = Stage::StreamedLongPrompt;
            return Next::Request;
        }
        self.tokens = problem.context_tokens;
        // The short prompts passed, so what is refused is the length: by the window, or else by the account.
        let is_the_windows = !problem.is_because(Detail::RequestOverLimit);
        match problem.cause {
            // OpenAI's error for a reasoning model that spent the small cap: the prompt was taken.
            Cause::ReasoningExhausted => {
                self.notice = Some(Notice::ContextUnverified);
                Next::Pass
            }
            Cause::RequestRejected | Cause::InvalidResponse if is_the_windows => {
                Next::Fail(problem.becomes(Cause::ContextTooSmall, Detail::LongPromptRefused))
            }
            Cause::ServerError if problem.is_because(Detail::Unexplained) => {
                Next::Fail(problem.becomes(Cause::ServerError, Detail::LongPromptRefused))
            }
            Cause::EmptyAnswer => {
                Next::Fail(problem.becomes(Cause::ContextTooSmall, Detail::PromptCut))
            }
            Cause::Timeout if !problem.is_before_request() => {
                Next::Fail(problem.becomes(Cause::Timeout, Detail::LongPromptTimeout))
            }
            _ => Next::Fail(problem),
        }
    }
}
