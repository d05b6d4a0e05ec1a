//! A chat stream: chunks with deltas of one message.

use serde_json::{Value, json};

use super::{
    calls::Calls,
    chunk::{check_choice, check_envelope},
    reasoning,
};
use crate::{
    diagnose::Defect,
    dialect::{
        Assembler, Event, Notes, Stop, StreamState, Turn,
        clients::{EVERYONE, Framing, NOBODY, NODE, OFFICIAL, PYTHON, VERCEL},
    },
    json::Fields,
};

#[derive(Clone, Default)]
pub(super) struct Assembly {
    model: Value,
    usage: Value,
    message: Value,
    calls: Calls,
    has_role: bool,
    /// Why the model stopped; empty while it goes on.
    finish_reason: String,
    stop: Option<Stop>,
    has_had_finish_reason: bool,
    /// The last finish reason that was not null, even an empty one, which is what Vercel's SDK goes by.
    last_word: String,
}

impl Assembler for Assembly {
    fn event(&mut self, event: &Event, notes: &mut Notes) -> StreamState {
        let chunk = event.json;
        check_envelope(chunk, notes);
        if self.model.is_null() && !chunk.text("model").trim().is_empty() {
            self.model = chunk["model"].clone();
        }
        if chunk["usage"].is_object() {
            self.usage = chunk["usage"].clone();
        }
        // Azure's first chunk and the one with the usage have no choice.
        if let Some(choice) = chunk.list("choices").first() {
            check_choice(chunk, choice, notes);
            let pieces_before = notes.pieces;
            self.read_delta(event, &choice["delta"], notes);
            // Open WebUI puts `stop` on reasoning chunks; more content shows that it was not the end.
            if notes.pieces > pieces_before && self.stop == Some(Stop::Done) {
                self.stop = None;
                self.finish_reason.clear();
            }
            if let Some(word) = choice["finish_reason"].as_str() {
                self.read_finish_reason(word);
            }
        }
        if self.finish_reason.is_empty() {
            StreamState::Open
        } else {
            StreamState::Stopped
        }
    }

    fn trailing_event(&self, event: &Event, notes: &mut Notes) {
        notes.require(
            event.json["choices"].is_array(),
            Defect::UnknownEvent,
            VERCEL,
        );
    }

    fn framing(&self) -> Framing {
        Framing {
            byte_order_mark: NOBODY,
            unfinished_ending: NODE | VERCEL,
            name_alone: OFFICIAL,
            setting_alone: PYTHON,
            filler: EVERYONE,
        }
    }

    fn closes_at_done(&self) -> bool {
        true
    }

    fn finish(&mut self, notes: &mut Notes) -> Value {
        notes.require(self.has_role, Defect::RoleMissing, NODE);
        notes.require(
            self.has_had_finish_reason,
            Defect::FinishReasonMissing,
            NODE | VERCEL,
        );
        if self.has_had_finish_reason && !self.calls.is_empty() {
            let runs_call = matches!(
                self.last_word.as_str(),
                "tool_calls" | "function_call" | "stop"
            );
            notes.require(runs_call, Defect::CallFinishReason, VERCEL);
        }

        let Self {
            model,
            usage,
            mut message,
            calls,
            finish_reason,
            ..
        } = std::mem::take(self);
        message["role"] = "assistant".into();
        if !calls.is_empty() {
            message["tool_calls"] = calls.finish(notes);
        }
        let choice = json!({ "message": message, "finish_reason": finish_reason });
        json!({ "model": model, "usage": usage, "choices": [choice] })
    }
}

impl Assembly {
    fn read_delta(&mut self, event: &Event, delta: &Value, notes: &mut Notes) {
        let role = delta.text("role");
        self.has_role |= !role.is_empty();
        notes.require(
            matches!(role, "" | "assistant"),
            Defect::RoleMissing,
            NODE | VERCEL,
        );

        let mut content = Turn::default();
        content.read_content(delta);
        let is_readable = delta["content"].is_string() || content.text.is_empty();
        notes.require(is_readable, Defect::ContentAsParts, OFFICIAL);
        notes.answer(&mut self.message["content"], &content.text);
        if !delta.text("refusal").is_empty() {
            notes.append(&mut self.message["refusal"], delta.text("refusal"));
        }
        reasoning::add(&mut self.message, event, delta, notes);

        let pieces = delta.list("tool_calls");
        if !pieces.is_empty() {
            notes.keep(event);
        }
        for (position, piece) in pieces.iter().enumerate() {
            if !notes.is_too_large() {
                self.calls.add(position, piece, notes);
            }
        }
    }

    fn read_finish_reason(&mut self, word: &str) {
        word.clone_into(&mut self.last_word);
        let is_final = matches!(self.stop, Some(Stop::Refused | Stop::Aborted));
        if !word.is_empty() && !is_final {
            self.has_had_finish_reason = true;
            self.stop = Stop::of(word);
            word.clone_into(&mut self.finish_reason);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dialect::{assembly::assemble, chat::chunk::CHUNK};

    /// The message that these deltas make, and their defects.
    fn message_of(deltas: Value) -> (Value, Vec<Defect>) {
        let chunk = |delta: &Value, finish: Value| json!({ "object": CHUNK, "choices": [{ "index": 0, "delta": delta, "finish_reason": finish }] });
        let mut chunks = vec![chunk(&json!({ "role": "assistant" }), Value::Null)];
        chunks.extend(
            deltas
                .as_array()
                .unwrap()
                .iter()
                .map(|delta| chunk(delta, Value::Null)),
        );
        chunks.push(chunk(&json!({}), "stop".into()));
        let (reply, defects) = assemble(Assembly::default(), &chunks.into());
        (reply["choices"][0]["message"].clone(), defects)
    }

    #[test]
    fn reasoning_and_signatures_are_kept_whole() {
        let signed = json!({ "google": { "thought_signature": "s" } });
        let detail = |fields: Value| json!({ "reasoning_details": [fields] });
        let (message, defects) = message_of(json!([
            { "reasoning_content": "H", "reasoning": "" },
            { "reasoning_content": "m." },
            detail(json!({ "type": "reasoning.text", "index": 0, "text": "H", "format": "f" })),
            detail(json!({ "type": "reasoning.text", "index": 0, "text": "m.", "format": "f" })),
            detail(json!({ "type": "reasoning.text", "index": 0, "signature": "s" })),
            detail(json!({ "type": "reasoning.encrypted", "index": 0, "data": "d" })),
            { "tool_calls": [{ "index": 0, "id": "c", "type": "function", "function": { "name": "f" } }] },
            { "tool_calls": [{ "index": 0, "extra_content": signed, "function": { "arguments": "{}" } }] },
        ]));
        let function = json!({ "name": "f", "arguments": "{}" });
        let expected = json!({
            "role": "assistant", "content": null, "reasoning_content": "Hm.", "reasoning": "",
            "reasoning_details": [
                { "type": "reasoning.text", "index": 0, "text": "Hm.", "format": "f", "signature": "s" },
                { "type": "reasoning.encrypted", "index": 0, "data": "d" },
            ],
            "tool_calls": [{ "id": "c", "type": "function", "extra_content": signed, "function": function }],
        });
        assert_eq!((message, defects), (expected, vec![]));
    }

    #[test]
    fn a_signed_block_of_reasoning_is_not_continued() {
        let block =
            |text| json!({ "type": "thinking", "index": 0, "thinking": text, "signature": text });
        let blocks = json!([block("a"), block("b")]);
        let (message, _) = message_of(json!([{ "thinking_blocks": blocks }]));
        let expected = json!({ "role": "assistant", "content": null, "thinking_blocks": blocks });
        assert_eq!(message, expected);
    }

    #[test]
    fn a_defective_call_is_mended_for_the_second_turn() {
        let (message, defects) = message_of(json!([
            { "tool_calls": [{ "function": { "name": "f" } }] },
            { "tool_calls": [{ "function": { "name": "f", "arguments": { "a": 1 } } }] },
        ]));
        let function = json!({ "name": "f", "arguments": r#"{"a":1}"# });
        assert_eq!(
            message["tool_calls"],
            json!([{ "id": "call_0", "type": "function", "function": function }])
        );
        use Defect::*;
        assert_eq!(
            defects,
            [CallIndex, CallName, ArgumentsType, CallType, CallId]
        );
    }
}
