//! What is asked of the model, in the dialect of each API, and how a resend changes it.

use crate::{Cause, Decision, InputError, input::ensure, to_json};

pub(crate) const TOOL_NAME: &str = "get_weather";
pub(crate) const TOOL_ARGUMENT: &str = "city";
const CAPS: [u64; 3] = [512, 1024, 4096];
const MAX_MODEL_BYTES: usize = 1024;

names! {
    /// The API that the endpoint speaks.
    Api {
        Chat = "chat": "OpenAI chat completions.",
        Responses = "responses": "OpenAI Responses.",
        Messages = "messages": "Anthropic Messages.",
    }
}

impl Api {
    pub(crate) fn route(self) -> &'static str {
        match self {
            Self::Chat => "/chat/completions",
            Self::Responses => "/responses",
            Self::Messages => "/messages",
        }
    }
}

/// The question of one probe, and what its answer must be like.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ask {
    pub(crate) api: Api,
    pub(crate) model: String,
    pub(crate) stream: bool,
    pub(crate) tools: bool,
    pub(crate) expect_model: bool,
    raises: usize,
    swapped: bool,
}

impl Ask {
    pub(crate) fn new(
        api: Api,
        model: &str,
        [stream, tools, expect_model]: [Option<bool>; 3],
    ) -> Result<Self, InputError> {
        let model = model.trim();
        ensure(!model.is_empty(), "model", "is required")?;
        ensure(
            model.len() <= MAX_MODEL_BYTES,
            "model",
            "is longer than 1024 bytes",
        )?;
        ensure(
            !model.contains(char::is_control),
            "model",
            "holds a line break or control character",
        )?;
        Ok(Self {
            api,
            model: model.to_owned(),
            stream: stream == Some(true),
            tools: tools == Some(true),
            expect_model: expect_model == Some(true),
            raises: 0,
            swapped: false,
        })
    }

    /// The model that is asked.
    pub fn model(&self) -> &str {
        &self.model
    }

    pub(crate) fn cap(&self) -> u64 {
        CAPS[self.raises]
    }

    fn cap_field(&self) -> &'static str {
        match self.api {
            Api::Responses => "max_output_tokens",
            Api::Chat if wants_completion_field(&self.model) != self.swapped => {
                "max_completion_tokens"
            }
            Api::Chat | Api::Messages => "max_tokens",
        }
    }

    /// Changes the request to mend `cause`, if a change is left.
    pub(crate) fn adjust(&mut self, cause: Cause) -> Option<Decision> {
        match cause {
            Cause::ReasoningExhausted if self.raises + 1 < CAPS.len() => {
                self.raises += 1;
                Some(Decision::RaiseCap)
            }
            Cause::TokenFieldRejected if !self.swapped => {
                self.swapped = true;
                Some(Decision::SwapTokenField)
            }
            _ => None,
        }
    }

    pub(crate) fn body(&self) -> String {
        let prompt = match self.tools {
            true => "What is the weather in Paris? Use the get_weather tool.",
            false => "Reply with exactly: PONG",
        };
        let turns = if self.api == Api::Responses {
            "input"
        } else {
            "messages"
        };
        format!(
            r#"{{"model":{},"{turns}":[{{"role":"user","content":"{prompt}"}}],"{}":{},"stream":{}{}}}"#,
            to_json(&self.model),
            self.cap_field(),
            self.cap(),
            self.stream,
            if self.tools {
                self.tool_offer()
            } else {
                String::new()
            },
        )
    }

    fn tool_offer(&self) -> String {
        let head =
            format!(r#""name":"{TOOL_NAME}","description":"Get the current weather in a city.""#);
        let schema = format!(
            r#"{{"type":"object","properties":{{"{TOOL_ARGUMENT}":{{"type":"string"}}}},"required":["{TOOL_ARGUMENT}"]}}"#
        );
        let tool = match self.api {
            Api::Chat => {
                format!(r#""type":"function","function":{{{head},"parameters":{schema}}}"#)
            }
            Api::Responses => format!(r#""type":"function",{head},"parameters":{schema}"#),
            Api::Messages => format!(r#"{head},"input_schema":{schema}"#),
        };
        format!(r#","tools":[{{{tool}}}]"#)
    }
}

/// OpenAI's reasoning families refuse `max_tokens`. The rest get it first, since Ollama reads no other cap.
fn wants_completion_field(model: &str) -> bool {
    let name = model
        .rsplit('/')
        .next()
        .unwrap_or(model)
        .to_ascii_lowercase();
    let mut rests = ["gpt-5", "gpt-6", "o1", "o3", "o4"]
        .into_iter()
        .filter_map(|family| name.strip_prefix(family));
    rests.any(|rest| rest.is_empty() || rest.starts_with(['.', '-']))
}
