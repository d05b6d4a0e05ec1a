//! What a reply amounts to, whichever API told it and whether whole or in deltas.

use super::{Finding, visible::Visible};
use crate::{
    Ask, Cause, Json,
    json::{Look, parse},
    request::{TOOL_ARGUMENT, TOOL_NAME},
};

const MAX_CALLS: usize = 16;
const MAX_CALL_BYTES: usize = 4 << 10;

/// Why the model stopped.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stop {
    Done,
    Cap,
    Refused,
    Busy,
}

/// A tool call, gathered from its pieces.
#[derive(Clone, Default)]
struct Call {
    index: u64,
    name: String,
    arguments: String,
    /// Whether `arguments` are valid as they stand.
    pieces_valid: bool,
    /// Valid arguments came in one piece.
    given_whole: bool,
}

fn names_city(arguments: &Json) -> bool {
    !arguments.text(TOOL_ARGUMENT).trim().is_empty()
}

fn text_names_city(arguments: &str) -> bool {
    parse(arguments).is_ok_and(|json| names_city(&json))
}

#[derive(Clone, Default)]
pub(super) struct Answer {
    visible: Visible,
    calls: Vec<Call>,
    reasoned: bool,
    refused: bool,
    /// Counts the non-empty pieces of text, reasoning and tool calls.
    pub(super) pieces: u64,
    pub(super) stop: Option<Stop>,
    tokens_used: u64,
    model_differs: Option<bool>,
}

impl Answer {
    pub(super) fn say(&mut self, text: &str) {
        self.pieces += u64::from(!text.is_empty());
        self.visible.push(text);
    }

    pub(super) fn reason(&mut self) {
        self.pieces += 1;
        self.reasoned = true;
    }

    pub(super) fn refuse(&mut self, text: &str) {
        self.refused |= !text.trim().is_empty();
    }

    /// Reads content that is a string or a list of typed parts, in any API's spelling.
    pub(super) fn content(&mut self, holder: &Json) {
        self.say(holder.text("content"));
        for (index, part) in (0..).zip(holder.list("content")) {
            self.part(index, part);
        }
    }

    pub(super) fn part(&mut self, index: u64, part: &Json) {
        match part.text("type") {
            "text" | "output_text" | "" => self.say(part.as_str().unwrap_or(part.text("text"))),
            "thinking" | "redacted_thinking" | "reasoning" | "reasoning_text" => self.reason(),
            "refusal" => self.refused = true,
            "tool_use" => self.call_whole(index, part.text("name"), part.get("input")),
            _ => {}
        }
    }

    /// Adds a piece of the call at `index`. Some servers repeat the name in every piece.
    pub(super) fn call_piece(&mut self, index: u64, name: &str, arguments: &str) {
        self.pieces += 1;
        let Some(call) = self.call_at(index) else {
            return;
        };
        if call.name != name && call.name.len() <= TOOL_NAME.len() {
            call.name.push_str(name);
        }
        if !arguments.is_empty() && call.arguments.len() + arguments.len() <= MAX_CALL_BYTES {
            call.arguments.push_str(arguments);
            call.pieces_valid =
                call.arguments.trim_end().ends_with('}') && text_names_city(&call.arguments);
        }
    }

    /// Adds a call whose arguments are complete, as an object or as JSON text.
    pub(super) fn call_whole(&mut self, index: u64, name: &str, arguments: &Json) {
        self.call_piece(index, name, "");
        let valid = arguments
            .as_str()
            .map_or_else(|| names_city(arguments), text_names_city);
        if let Some(call) = self.call_at(index) {
            call.given_whole |= valid;
        }
    }

    fn call_at(&mut self, index: u64) -> Option<&mut Call> {
        if self.calls.len() < MAX_CALLS && self.calls.iter().all(|call| call.index != index) {
            self.calls.push(Call {
                index,
                ..Call::default()
            });
        }
        self.calls.iter_mut().find(|call| call.index == index)
    }

    /// Reads the model's name and the tokens used, from the object that has them in each API.
    pub(super) fn envelope(&mut self, json: &Json, ask: &Ask) {
        let model = json.text("model").trim();
        if !model.is_empty() && self.model_differs != Some(true) {
            self.model_differs = Some(!is_same_model(&ask.model, model));
        }
        let usage = json.get("usage");
        let used = usage
            .get("completion_tokens")
            .as_u64()
            .or(usage.get("output_tokens").as_u64());
        self.tokens_used = used.unwrap_or(self.tokens_used);
    }

    pub(super) fn began(&self) -> bool {
        self.pieces > 0
    }

    pub(super) fn has_reasoned(&self) -> bool {
        self.reasoned || self.visible.saw_tag
    }

    /// Whether it holds what was asked for: visible text, or a valid tool call.
    pub(super) fn is_given(&self, ask: &Ask) -> bool {
        let valid = |call: &Call| call.name == TOOL_NAME && (call.given_whole || call.pieces_valid);
        if ask.tools {
            self.calls.iter().any(valid)
        } else {
            !self.visible.is_blank()
        }
    }

    pub(super) fn judge(&self, ask: &Ask) -> Finding {
        let capped = match self.stop {
            Some(stop) => stop == Stop::Cap,
            None => self.has_reasoned(),
        } || self.tokens_used >= ask.cap();
        // Prose in place of a call shows what the model does; more tokens would not change it.
        let prose = !self.visible.is_blank() && self.calls.is_empty();
        let cause = match self.stop {
            Some(Stop::Busy) => Cause::ProviderBusy,
            stop if stop == Some(Stop::Refused) || self.refused => Cause::ContentRefused,
            _ if !self.is_given(ask) && capped && !prose => Cause::ReasoningExhausted,
            _ if !self.is_given(ask) && ask.tools => Cause::ToolCallMissing,
            _ if !self.is_given(ask) => Cause::EmptyAnswer,
            _ if ask.expect_model && self.model_differs != Some(false) => Cause::ModelMismatch,
            _ => {
                let (pong, model_differs) =
                    (self.visible.is_pong(), self.model_differs == Some(true));
                return Finding {
                    pong,
                    model_differs,
                    ..Finding::default()
                };
            }
        };
        cause.into()
    }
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
