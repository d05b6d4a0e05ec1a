//! A Messages stream: named events that start blocks, and deltas that index into them.
//!
//! The official clients pass over an event that has no name. Vercel's SDK goes by the `type` in its data,
//! and refuses any that it does not know.

use serde_json::Value;

use super::block::Block;
use crate::{
    diagnose::Defect,
    dialect::{
        Assembler, Event, Notes, StreamState,
        assembly::{filled_fields, index_in, object},
        clients::{EVERYONE, Framing, NOBODY, NODE, OFFICIAL, PYTHON, VERCEL},
        optional::{Optional, are_right},
    },
    json::Fields,
};

const KINDS: [&str; 6] = [
    "message_start",
    "content_block_start",
    "content_block_delta",
    "content_block_stop",
    "message_delta",
    "message_stop",
];

const IN_MESSAGE: &[Optional] = &[
    ("id", Value::is_string),
    ("model", Value::is_string),
    ("role", Value::is_string),
    ("content", has_only_calls),
    ("stop_reason", Value::is_string),
];
const IN_DELTA: &[Optional] = &[
    ("stop_reason", Value::is_string),
    ("stop_sequence", Value::is_string),
];
const IN_USAGE: &[Optional] = &[
    ("input_tokens", Value::is_number),
    ("cache_creation_input_tokens", Value::is_number),
    ("cache_read_input_tokens", Value::is_number),
];

#[derive(Clone, Default)]
pub(super) struct Assembly {
    /// Null until `message_start`.
    message: Value,
    blocks: Vec<Block>,
}

impl Assembler for Assembly {
    fn event(&mut self, event: &Event, notes: &mut Notes) -> StreamState {
        let json = event.json;
        let Some(kind) = self.kind_of(event, notes) else {
            return StreamState::Open;
        };
        let is_in_order = (kind == "message_start") == self.message.is_null();
        notes.require(is_in_order, Defect::EventOrder, OFFICIAL);
        match kind {
            "message_start" => self.start(&json["message"], notes),
            "content_block_start" => {
                notes.keep(event);
                self.start_block(json, notes);
            }
            "content_block_delta" => {
                if let Some(block) = self.find_block(json, notes) {
                    block.add(&json["delta"], notes);
                }
            }
            "content_block_stop" => {
                if let Some(block) = self.find_block(json, notes) {
                    block.is_stopped = true;
                }
            }
            "message_delta" => {
                notes.keep(event);
                self.read_delta(json, notes);
            }
            _ => return StreamState::Closed,
        }
        StreamState::Open
    }

    fn trailing_event(&self, event: &Event, notes: &mut Notes) {
        check_type(event.json, notes);
    }

    fn framing(&self) -> Framing {
        Framing {
            // It hides the name of the first event.
            byte_order_mark: PYTHON,
            unfinished_ending: NODE | VERCEL,
            name_alone: NOBODY,
            setting_alone: NOBODY,
            filler: VERCEL,
        }
    }

    fn finish(&mut self, notes: &mut Notes) -> Value {
        let Self {
            mut message,
            blocks,
        } = std::mem::take(self);
        if blocks.iter().any(|block| block.kind() == "tool_use") {
            match message.text("stop_reason") {
                "tool_use" | "end_turn" | "stop_sequence" | "pause_turn" => {}
                "" => notes.defect(Defect::FinishReasonMissing, VERCEL),
                _ => notes.defect(Defect::CallFinishReason, VERCEL),
            }
        }
        message["content"] = blocks
            .into_iter()
            .map(|block| block.finish(notes))
            .collect();
        message
    }
}

impl Assembly {
    /// Which of `KINDS` the event is, by its name or else by its type.
    fn kind_of<'a>(&self, event: &Event<'a>, notes: &mut Notes) -> Option<&'a str> {
        let (name, typed) = (event.name, event.json.text("type"));
        if KINDS.contains(&name) {
            let breaks = match name {
                "content_block_stop" | "message_delta" => VERCEL,
                "message_stop" => NODE | VERCEL,
                _ => EVERYONE,
            };
            notes.require(typed == name, Defect::EventFields, breaks);
            return Some(name);
        }
        if KINDS.contains(&typed) {
            notes.require(!matches!(name, "" | "ping"), Defect::EventNames, OFFICIAL);
            return Some(typed);
        }
        check_type(event.json, notes);
        let is_ping = name == "ping" || typed == "ping";
        notes.require(
            is_ping || !self.message.is_null(),
            Defect::EventOrder,
            VERCEL,
        );
        None
    }

    fn start(&mut self, message: &Value, notes: &mut Notes) {
        notes.require(message.is_object(), Defect::EventFields, EVERYONE);
        notes.require(are_right(message, IN_MESSAGE), Defect::EventFields, VERCEL);
        notes.require(
            message["content"].is_array(),
            Defect::OutputMissing,
            OFFICIAL,
        );
        check_usage(&message["usage"], "input_tokens", notes);
        self.message = object(message);
        self.message["usage"] = object(&message["usage"]);
    }

    fn start_block(&mut self, event: &Value, notes: &mut Notes) {
        let block = Block::start(event, notes);
        notes.require(block.index.is_some(), Defect::EventFields, VERCEL);
        // The official clients take an index for a position. Only text survives landing in an earlier block.
        if let Some(index) = block.index.filter(|index| *index != self.blocks.len()) {
            let lands_in_text = self
                .blocks
                .get(index)
                .is_some_and(|earlier| earlier.kind() == "text");
            notes.require(
                lands_in_text && block.kind() == "text",
                Defect::ItemIndex,
                OFFICIAL,
            );
            // A call whose input lands elsewhere is no call, so that fails any probe.
            notes.require(block.kind() != "tool_use", Defect::ItemIndex, EVERYONE);
        }
        self.blocks.push(block);
    }

    fn find_block(&mut self, event: &Value, notes: &mut Notes) -> Option<&mut Block> {
        let index = index_in(event, "index");
        let by_position = index.filter(|index| *index < self.blocks.len());
        notes.require(by_position.is_some(), Defect::EventOrder, OFFICIAL);
        let started_under = self.blocks.iter().rposition(|block| block.index == index);
        self.blocks.get_mut(started_under.or(by_position)?)
    }

    fn read_delta(&mut self, event: &Value, notes: &mut Notes) {
        notes.require(event["delta"].is_object(), Defect::EventFields, EVERYONE);
        notes.require(
            are_right(&event["delta"], IN_DELTA),
            Defect::EventFields,
            VERCEL,
        );
        check_usage(&event["usage"], "output_tokens", notes);
        if event["delta"]["stop_reason"].is_string() {
            self.message["stop_reason"] = event["delta"]["stop_reason"].clone();
        }
        for (field, tokens) in filled_fields(&event["usage"]) {
            self.message["usage"][field] = tokens.clone();
        }
    }
}

fn check_type(event: &Value, notes: &mut Notes) {
    let kind = event.text("type");
    notes.require(
        kind == "ping" || KINDS.contains(&kind),
        Defect::UnknownEvent,
        VERCEL,
    );
}

fn check_usage(usage: &Value, count: &str, notes: &mut Notes) {
    notes.require(usage.is_object(), Defect::UsageFields, EVERYONE);
    let has_counts = usage[count].is_number() && are_right(usage, IN_USAGE);
    notes.require(has_counts, Defect::UsageFields, VERCEL);
}

/// Only a call that a server's own code made may be there before the stream starts.
fn has_only_calls(content: &Value) -> bool {
    let is_call = |block: &Value| block["type"] == "tool_use";
    content
        .as_array()
        .is_some_and(|blocks| blocks.iter().all(is_call))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::dialect::assembly::assemble;

    #[test]
    fn signed_and_redacted_thinking_is_kept_whole() {
        let start = |index, block| json!({ "type": "content_block_start", "index": index, "content_block": block });
        let delta =
            |index, delta| json!({ "type": "content_block_delta", "index": index, "delta": delta });
        let redacted = json!({ "type": "redacted_thinking", "data": "d" });
        let events = json!([
            { "type": "message_start", "message": { "content": [], "usage": { "input_tokens": 1 } } },
            start(0, json!({ "type": "thinking", "thinking": "" })),
            delta(0, json!({ "type": "thinking_delta", "thinking": "H" })),
            delta(0, json!({ "type": "thinking_delta", "thinking": "m." })),
            delta(0, json!({ "type": "signature_delta", "signature": "s" })),
            start(1, redacted.clone()),
            start(2, json!({ "type": "tool_use", "id": "c", "name": "f", "input": {} })),
            delta(2, json!({ "type": "input_json_delta", "partial_json": "{\"a\":1}" })),
            { "type": "content_block_stop", "index": 2 },
            { "type": "message_delta", "delta": { "stop_reason": "tool_use" }, "usage": { "output_tokens": 2 } },
        ]);
        let (message, defects) = assemble(Assembly::default(), &events);
        let thinking = json!({ "type": "thinking", "thinking": "Hm.", "signature": "s" });
        let call = json!({ "type": "tool_use", "id": "c", "name": "f", "input": { "a": 1 } });
        assert_eq!(message["content"], json!([thinking, redacted, call]));
        assert_eq!(
            message["usage"],
            json!({ "input_tokens": 1, "output_tokens": 2 })
        );
        assert_eq!(defects, []);
    }
}
