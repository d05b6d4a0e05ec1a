//! Whether a model's turn is the answer that was asked for.

use super::{Response, visible::Visible};
use crate::{
    diagnose::{Cause, Defect, Detail, Notice, Problem, Severity, Warning},
    dialect::{Api, Call, Stop, Turn},
    json::Fields,
};

pub(crate) const TOOL_NAME: &str = "get_weather";
pub(crate) const TOOL_ARGUMENT: &str = "city";
/// The part of the tool's result that an answer should repeat.
pub(crate) const TOOL_RESULT_VALUE: &str = "17";

/// What shows in the output when a chat template or its stop tokens do not fit the model.
const TEMPLATE_TOKENS: [&str; 6] = [
    "<|",
    "<｜",
    "[INST]",
    "</s>",
    "<start_of_turn>",
    "<end_of_turn>",
];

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
    pub expect_model: bool,
    /// A well-formed call of any tool counts as the call.
    pub any_tool: bool,
    /// Every defect fails, not only those that break all clients.
    pub strict: bool,
    pub tolerated: Vec<Defect>,
}

impl Expectation {
    /// Whether the defect fails any probe, so that reading on is of no use.
    pub(super) fn ends_at(&self, defect: Defect) -> bool {
        defect.severity() == Severity::Fails && self.fails_on(defect)
    }

    fn fails_on(&self, defect: Defect) -> bool {
        let counts = self.strict || defect.severity() == Severity::Fails;
        counts && !self.tolerated.contains(&defect)
    }

    /// Judges a whole turn, and the defects of the stream that brought it.
    pub(super) fn judge(&self, turn: Turn, defects: &[Defect]) -> Response {
        let visible = Visible::of(&turn.text);
        let failing = defects
            .iter()
            .copied()
            .find(|defect| self.fails_on(*defect));
        let problem = self
            .fault_of(&turn, &visible)
            .or(failing.map(Problem::from));

        let others = defects
            .iter()
            .filter(|defect| !problem.is_some_and(|found| found.is_because(**defect)));
        let mut warnings: Vec<Warning> = others.copied().map(Warning::from).collect();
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
            return Some(Cause::ProviderBusy.into());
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
            let mismatch = self.expect_model && !is_same_model(&self.model, &turn.model);
            mismatch.then(|| Problem::new(Cause::ModelMismatch, Detail::OtherModel))
        })
    }

    fn lack_of_answer(&self, turn: &Turn, visible: &Visible) -> Option<Problem> {
        let has_text = !visible.text.is_empty();
        let is_any_call =
            |call: &Call| self.any_tool && !call.name.is_empty() && call.arguments.is_object();
        let has_call = turn
            .calls
            .iter()
            .any(|call| is_the_call(call) || is_any_call(call));
        if self.wanted == Wanted::UseOfResult && turn.calls.iter().any(asks_about_paris) {
            return Some(Problem::new(Cause::ToolResultFailed, Detail::CallRepeated));
        }
        let is_given = if self.wanted == Wanted::Call {
            has_call
        } else {
            has_text
        };
        if is_given {
            return None;
        }
        // Prose in place of a call shows what the model does; more tokens would not change it.
        let is_prose = has_text && turn.calls.is_empty();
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

fn asks_about_paris(call: &Call) -> bool {
    is_the_call(call)
        && call
            .arguments
            .text(TOOL_ARGUMENT)
            .to_lowercase()
            .contains("paris")
}

fn why_no_call(turn: &Turn, visible: &Visible) -> Detail {
    if !turn.calls.is_empty() {
        Detail::BadCall
    } else if visible.text.contains(TOOL_NAME) && visible.text.contains(['{', '(', '<']) {
        Detail::CallAsText
    } else {
        Detail::NoCall
    }
}

/// What is wrong with output that ran to the cap, if it is garbage.
fn garbling(turn: &Turn, visible: &Visible) -> Option<Detail> {
    if TEMPLATE_TOKENS
        .iter()
        .any(|token| visible.text.contains(token))
    {
        return Some(Detail::TemplateTokens);
    }
    let is_only_signs = !visible.text.is_empty() && !visible.text.contains(char::is_alphanumeric);
    (is_only_signs && turn.calls.is_empty()).then_some(Detail::Garbage)
}

/// The requested name, alone or with a date or tag after it; `gpt-4o-mini` is not `gpt-4o`.
fn is_same_model(asked: &str, named: &str) -> bool {
    let Some((name, suffix)) = named.split_at_checked(asked.len()) else {
        return false;
    };
    let is_date = |date: &str| {
        let groups: Vec<usize> = date.split('-').map(str::len).collect();
        date.bytes()
            .all(|byte| byte.is_ascii_digit() || byte == b'-')
            && matches!(groups[..], [3 | 4 | 6 | 8] | [4, 2, 2] | [2, 2 | 4])
    };
    let suffix_fits = match suffix.split_at_checked(1) {
        Some((":" | "@", tag)) => !tag.is_empty(),
        Some(("-", date)) => date == "latest" || is_date(date),
        _ => suffix.is_empty(),
    };
    name.eq_ignore_ascii_case(asked) && suffix_fits
}
