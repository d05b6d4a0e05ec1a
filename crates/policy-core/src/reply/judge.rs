//! Whether a model's turn is the answer that was asked for.

use super::{Response, garbage::garbling, model_name::is_same_model, visible::Visible};
use crate::{
    config::Checks,
    diagnose::{Cause, Defect, Detail, Notice, Problem, Warning},
    dialect::{Api, Call, Stop, Turn, clients::Finding},
    json::Fields,
};

pub(crate) const TOOL_NAME: &str = "get_weather";
pub(crate) const TOOL_ARGUMENT: &str = "city";
/// The part of the tool's result that an answer should repeat.
pub(crate) const TOOL_RESULT_VALUE: &str = "17";

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Wanted {
    /// Visible text, which should be PONG.
    Pong,
    /// A valid call of the tool.
    Call,
    /// Visible text, which should hold the tool's result.
    UseOfResult,
    /// Any whole reply; only its acceptance and its usage matter.
    Anything,
}

/// What was asked, and how strictly the answer is judged.
#[derive(Clone)]
pub(crate) struct Expectation {
    pub api: Api,
    pub model: String,
    pub wanted: Wanted,
    pub stream: bool,
    pub cap: u64,
    /// A well-formed call of any tool counts as the call.
    pub any_tool: bool,
    /// Every defect fails, not only those that break all clients.
    pub strict: bool,
    pub checks: Checks,
}

impl Expectation {
    /// Judges a whole turn, and the defects of the stream that brought it.
    pub(super) fn judge(&self, turn: Turn, findings: &[Finding]) -> Response {
        let visible = Visible::of(&turn.text);
        let findings = self.relevant(findings);
        let failing = self.failing(&findings).map(Problem::from);
        let problem = self.fault_of(&turn, &visible).or(failing);

        let is_the_reason =
            |defect: &Defect| problem.is_some_and(|found| found.is_because(*defect));
        let defects = findings.iter().map(|found| found.defect);
        let mut warnings: Vec<Warning> = defects
            .filter(|defect| !is_the_reason(defect))
            .map(Warning::from)
            .collect();
        // A reply that the cap cut short is asked for again, and what it lacks is no defect.
        if problem.is_some_and(|found| found.cause == Cause::ReasoningExhausted) {
            warnings.clear();
        }
        if problem.is_none() {
            warnings.extend(self.notices(&turn, &visible).map(Warning::from));
        }
        Response {
            problem,
            warnings,
            pong: problem.is_none() && visible.text == "PONG",
            turn: Some(turn),
            ..Response::default()
        }
    }

    fn fault_of(&self, turn: &Turn, visible: &Visible) -> Option<Problem> {
        if turn.stop == Some(Stop::Aborted) {
            return Some(Problem::new(Cause::ProviderBusy, Detail::ProviderTrouble));
        }
        if self.wanted == Wanted::Anything {
            return None;
        }
        if turn.stop == Some(Stop::Refused) || turn.refused {
            return Some(Problem::new(Cause::ContentRefused, Detail::Filtered));
        }
        if self.is_gateway_notice(turn, visible) {
            return Some(Problem::new(Cause::InvalidResponse, Detail::GatewayNotice));
        }
        if self.ran_to_cap(turn, visible)
            && let Some(detail) = garbling(turn, visible)
        {
            return Some(Problem::new(Cause::GarbledAnswer, detail));
        }
        self.lack_of_answer(turn, visible).or_else(|| {
            let mismatch =
                self.checks.expect_model == Some(true) && !is_same_model(&self.model, &turn.model);
            mismatch.then(|| Problem::new(Cause::ModelMismatch, Detail::OtherModel))
        })
    }

    fn lack_of_answer(&self, turn: &Turn, visible: &Visible) -> Option<Problem> {
        let has_text = !visible.text.is_empty();
        if self.wanted == Wanted::UseOfResult && repeats_call(turn, visible) {
            return Some(Problem::new(Cause::ToolResultFailed, Detail::CallRepeated));
        }
        let is_given = if self.wanted == Wanted::Call {
            self.has_call(turn)
        } else {
            has_text
        };
        if is_given {
            return None;
        }
        // Prose in place of a call shows what the model does; more tokens would not change it.
        let is_prose = (has_text || is_call_text(&turn.reasoning)) && turn.calls.is_empty();
        if !is_prose && self.ran_to_cap(turn, visible) {
            return Some(Cause::ReasoningExhausted.into());
        }
        Some(match self.wanted {
            Wanted::Call => Problem::new(Cause::ToolCallMissing, why_no_call(turn, visible)),
            Wanted::UseOfResult => {
                Problem::new(Cause::ToolResultFailed, Detail::ToolResultUnanswered)
            }
            Wanted::Pong | Wanted::Anything => Problem::new(Cause::EmptyAnswer, Detail::NoText),
        })
    }

    /// An agent runs every call of a turn, and none of a turn that the cap has cut.
    fn has_call(&self, turn: &Turn) -> bool {
        let is_cut =
            turn.stop == Some(Stop::Cap) && turn.output_tokens.is_none_or(|used| used >= self.cap);
        let can_run = |call: &Call| !call.name.is_empty() && call.arguments.is_object();
        let suits_agent = !is_cut && turn.calls.iter().all(can_run);
        let is_wanted = |call: &Call| is_the_call(call) || (self.any_tool && can_run(call));
        turn.calls.iter().any(is_wanted) && (suits_agent || !self.strict)
    }

    fn ran_to_cap(&self, turn: &Turn, visible: &Visible) -> bool {
        let only_reasoned = (turn.reasoned || visible.had_reasoning) && visible.text.is_empty();
        let stopped_there = turn.stop.map_or(only_reasoned, |stop| stop == Stop::Cap);
        stopped_there || turn.output_tokens >= Some(self.cap)
    }

    /// Text that no model wrote: each sign alone is harmless, and all three together are not.
    fn is_gateway_notice(&self, turn: &Turn, visible: &Visible) -> bool {
        let used_nothing = turn.output_tokens == Some(0) && turn.input_tokens.unwrap_or(0) == 0;
        let is_other_text =
            !visible.text.is_empty() && !says_pong(visible) && turn.calls.is_empty();
        is_other_text && used_nothing && self.names_another_model(turn)
    }

    fn names_another_model(&self, turn: &Turn) -> bool {
        !turn.model.is_empty() && !is_same_model(&self.model, &turn.model)
    }

    fn notices(&self, turn: &Turn, visible: &Visible) -> impl Iterator<Item = Notice> {
        let about_text = match self.wanted {
            Wanted::Pong => (!says_pong(visible)).then_some(Notice::UnexpectedAnswer),
            Wanted::UseOfResult => {
                (!visible.text.contains(TOOL_RESULT_VALUE)).then_some(Notice::ToolResultUnused)
            }
            Wanted::Call | Wanted::Anything => None,
        };
        let about_model = self
            .names_another_model(turn)
            .then_some(Notice::ModelDiffers);
        about_model.into_iter().chain(about_text)
    }
}

fn says_pong(visible: &Visible) -> bool {
    visible.text.to_ascii_uppercase().contains("PONG")
}

fn is_the_call(call: &Call) -> bool {
    call.name == TOOL_NAME && !call.arguments.text(TOOL_ARGUMENT).trim().is_empty()
}

/// A call about another city is a model's own idea, and shows nothing of the server.
fn repeats_call(turn: &Turn, visible: &Visible) -> bool {
    let is_about_paris = |call: &Call| {
        call.arguments
            .text(TOOL_ARGUMENT)
            .to_ascii_lowercase()
            .contains("paris")
    };
    let as_text = is_call_text(&visible.text) && !visible.text.contains(TOOL_RESULT_VALUE);
    as_text
        || turn
            .calls
            .iter()
            .any(|call| is_the_call(call) && is_about_paris(call))
}

fn why_no_call(turn: &Turn, visible: &Visible) -> Detail {
    let text = &visible.text;
    let looks_like_code = text.contains(TOOL_NAME) && text.contains(['{', '(', '<']);
    let is_bare_arguments = text.contains(&format!("{{\"{TOOL_ARGUMENT}\":"));
    if !turn.calls.is_empty() {
        Detail::BadCall
    } else if looks_like_code
        || is_bare_arguments
        || is_call_text(&turn.text)
        || is_call_text(&turn.reasoning)
    {
        Detail::CallAsText
    } else {
        Detail::NoCall
    }
}

/// Whether the text holds a call of the tool in some model family's own markup.
fn is_call_text(text: &str) -> bool {
    const MARKS: [&str; 8] = [
        "tool_call>",
        "<|tool_call",
        "tool▁call",
        "[TOOL_CALLS]",
        "<function=",
        "<|python_tag|>",
        "to=functions.",
        "invoke name=",
    ];
    text.contains(TOOL_NAME) && MARKS.iter().any(|mark| text.contains(mark))
}
