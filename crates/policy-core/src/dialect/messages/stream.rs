//! A Messages stream: named events that start blocks, and deltas that index into them.

use serde_json::Value;

use crate::{
    diagnose::Defect,
    dialect::{Assembler, Event, Notes, StreamState, assembly::object},
    json::{Fields, parse_reply},
};

#[derive(Clone, Default)]
pub(super) struct Assembly {
    /// Null until `message_start`.
    message: Value,
    blocks: Vec<Block>,
}

#[derive(Clone)]
struct Block {
    fields: Value,
    /// A tool's input, as JSON text.
    input: Value,
}

impl Assembler for Assembly {
    /// The official clients choose what to read by an event's name, not by its `type`.
    fn event(&mut self, event: &Event, notes: &mut Notes) -> StreamState {
        let json = event.json;
        let is_start = event.name == "message_start";
        if is_start != self.message.is_null() {
            notes.defect(Defect::EventOrder);
        }
        match event.name {
            "message_start" => {
                self.message = object(&json["message"]);
                self.message["usage"] = object(&json["message"]["usage"]);
            }
            "content_block_start" => {
                notes.keep(event);
                notes.pieces += u64::from(json["content_block"]["type"] != "text");
                self.blocks.push(Block {
                    fields: object(&json["content_block"]),
                    input: Value::Null,
                });
            }
            "content_block_delta" | "content_block_stop" => {
                let index = json["index"]
                    .as_u64()
                    .and_then(|index| usize::try_from(index).ok());
                match index.and_then(|index| self.blocks.get_mut(index)) {
                    Some(block) => block.add(&json["delta"], notes),
                    None => notes.defect(Defect::EventOrder),
                }
            }
            "message_delta" => {
                notes.keep(event);
                self.message["stop_reason"] = json["delta"]["stop_reason"].clone();
                for (field, tokens) in json["usage"].as_object().into_iter().flatten() {
                    self.message["usage"][field] = tokens.clone();
                }
            }
            "message_stop" => return StreamState::Closed,
            _ => {}
        }
        StreamState::Open
    }

    fn finish(&mut self, _: &mut Notes) -> Value {
        let Self {
            mut message,
            blocks,
        } = std::mem::take(self);
        message["content"] = blocks.into_iter().map(Block::finish).collect();
        message
    }
}

impl Block {
    fn add(&mut self, delta: &Value, notes: &mut Notes) {
        match delta.text("type") {
            "text_delta" => notes.answer(&mut self.fields["text"], delta.text("text")),
            "input_json_delta" => notes.answer(&mut self.input, delta.text("partial_json")),
            "thinking_delta" => notes.append(&mut self.fields["thinking"], delta.text("thinking")),
            "signature_delta" => {
                notes.append(&mut self.fields["signature"], delta.text("signature"))
            }
            _ => {}
        }
    }

    fn finish(mut self) -> Value {
        if let Some(text) = self.input.as_str() {
            self.fields["input"] = parse_reply(text).unwrap_or_default();
        }
        self.fields
    }
}
