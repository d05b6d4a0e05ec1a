//! What a model said, in no API's words.

use serde_json::Value;

use super::Stop;
use crate::json::{Fields, parse_reply};

#[derive(Clone)]
pub(crate) struct Call {
    pub id: String,
    pub name: String,
    /// Null if they are not JSON.
    pub arguments: Value,
}

impl Call {
    /// `arguments` may be JSON text, or the value itself.
    pub(super) fn new(id: &str, name: &str, arguments: &Value) -> Self {
        let parsed = arguments
            .as_str()
            .map(|text| parse_reply(text).unwrap_or_default());
        Self {
            id: id.to_owned(),
            name: name.to_owned(),
            arguments: parsed.unwrap_or_else(|| arguments.clone()),
        }
    }
}

/// One turn of the model. It is server text, and no part of it may reach an output.
#[derive(Clone, Default)]
pub(crate) struct Turn {
    /// With any `<think>` blocks still in it.
    pub text: String,
    pub reasoned: bool,
    /// The reasoning, where it came as text in a field of its own.
    pub reasoning: String,
    pub refused: bool,
    pub calls: Vec<Call>,
    pub stop: Option<Stop>,
    /// The model that the reply names, or empty.
    pub model: String,
    /// The tokens of the prompt, cached ones included.
    pub input_tokens: Option<u64>,
    pub output_tokens: Option<u64>,
    /// The turn in its API's own form, for `Dialect::hand_back`.
    pub own_form: Value,
}

impl Turn {
    /// A turn with what every API has at the top of a reply: the model's name and the tokens used.
    pub(super) fn of_envelope(reply: &Value) -> Self {
        let tokens = |field: &str| reply["usage"][field].as_u64();
        let none_at_all = tokens("total_tokens").filter(|&total| total == 0);
        Self {
            model: reply.text("model").trim().to_owned(),
            input_tokens: tokens("prompt_tokens").or(tokens("input_tokens")),
            output_tokens: tokens("completion_tokens")
                .or(tokens("output_tokens"))
                .or(none_at_all),
            ..Self::default()
        }
    }

    /// Reads content that is a string or a list of typed parts, in any API's spelling.
    pub(super) fn read_content(&mut self, holder: &Value) {
        self.text.push_str(holder.text("content"));
        for part in holder.list("content") {
            match part.text("type") {
                "text" | "output_text" | "" => self
                    .text
                    .push_str(part.as_str().unwrap_or(part.text("text"))),
                "thinking" | "redacted_thinking" | "reasoning" | "reasoning_text" => {
                    self.reasoned = true;
                    self.reasoning.push_str(part.text("thinking"));
                }
                "refusal" => self.refused = true,
                _ => {}
            }
        }
    }
}
