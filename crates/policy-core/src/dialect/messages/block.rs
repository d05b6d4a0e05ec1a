//! One content block of a Messages stream, and the deltas that add to it.

use serde_json::Value;

use crate::{
    diagnose::Defect,
    dialect::{
        Notes,
        assembly::{index_in, object},
        clients::{EVERYONE, NODE, OFFICIAL, PYTHON, VERCEL},
    },
    json::{Fields, parse_reply},
};

#[derive(Clone)]
pub(super) struct Block {
    /// The `index` under which it was started.
    pub index: Option<usize>,
    pub is_stopped: bool,
    fields: Value,
    /// A tool's input, as JSON text.
    input: Value,
    /// Whether a delta added anything.
    has_deltas: bool,
    /// Whether a piece of input came, even an empty one.
    has_input_piece: bool,
}

impl Block {
    pub fn start(event: &Value, notes: &mut Notes) -> Self {
        let block = &event["content_block"];
        notes.count_item();
        notes.pieces += u64::from(block["type"] != "text" || !block.text("text").is_empty());
        notes.require(block.is_object(), Defect::ItemFields, PYTHON);
        match block.text("type") {
            kind @ ("text" | "thinking") => {
                notes.require(block[kind].is_string(), Defect::ItemFields, PYTHON | VERCEL);
            }
            "tool_use" => {
                notes.has_answer = true;
                notes.require(!block.text("id").is_empty(), Defect::CallId, EVERYONE);
                notes.require(
                    block.get("input").is_none_or(Value::is_object),
                    Defect::ArgumentsType,
                    VERCEL,
                );
            }
            "redacted_thinking" => {
                notes.require(block["data"].is_string(), Defect::ItemFields, VERCEL);
            }
            "" => notes.defect(Defect::ItemFields, VERCEL),
            kind => notes.require(is_other_known_kind(kind), Defect::UnknownEvent, VERCEL),
        }
        Self {
            index: index_in(event, "index"),
            is_stopped: false,
            fields: object(block),
            input: Value::Null,
            has_deltas: false,
            has_input_piece: false,
        }
    }

    pub fn kind(&self) -> &str {
        self.fields.text("type")
    }

    pub fn add(&mut self, delta: &Value, notes: &mut Notes) {
        notes.require(delta.is_object(), Defect::EventFields, EVERYONE);
        match delta.text("type") {
            "text_delta" => {
                let piece = self.take_piece(&delta["text"], "text", notes);
                notes.answer(&mut self.fields["text"], piece);
            }
            "thinking_delta" => {
                let piece = self.take_piece(&delta["thinking"], "thinking", notes);
                notes.append(&mut self.fields["thinking"], piece);
            }
            "input_json_delta" => {
                let piece = self.take_piece(&delta["partial_json"], "tool_use", notes);
                notes.answer(&mut self.input, piece);
                self.has_input_piece = true;
            }
            "signature_delta" => {
                notes.require(delta["signature"].is_string(), Defect::EventFields, VERCEL);
                notes.append(&mut self.fields["signature"], delta.text("signature"));
            }
            "citations_delta" | "compaction_delta" => {}
            "" => notes.defect(Defect::EventFields, VERCEL),
            _ => notes.defect(Defect::UnknownEvent, VERCEL),
        }
    }

    /// Checks a piece that belongs in a block of `kind`, and gives its text if this is one.
    fn take_piece<'a>(&mut self, piece: &'a Value, kind: &str, notes: &mut Notes) -> &'a str {
        notes.require(piece.is_string(), Defect::EventFields, PYTHON | VERCEL);
        let text = piece.as_str().unwrap_or_default();
        if text.is_empty() {
            // Vercel's SDK looks up the block even for an empty thought.
            let is_late = self.is_stopped && kind == "thinking";
            notes.require(!is_late, Defect::EventTooLate, VERCEL);
            return "";
        }
        // The official clients pass over such a piece. A server's own tools get their input as a call does.
        if !self.kind().ends_with(kind) || self.kind() == "redacted_thinking" {
            notes.defect(Defect::ItemIndex, VERCEL);
            return "";
        }
        notes.require(!self.is_stopped, Defect::EventTooLate, VERCEL);
        self.has_deltas = true;
        text
    }

    pub fn finish(mut self, notes: &mut Notes) -> Value {
        if self.kind() == "tool_use" {
            self.check_call(notes);
        }
        // Vercel's SDK reads text from deltas alone.
        notes.require(
            self.has_deltas || self.fields.text("text").is_empty(),
            Defect::ItemFields,
            VERCEL,
        );
        if let Some(text) = self.input.as_str() {
            self.fields["input"] = parse_reply(text).unwrap_or_default();
        }
        self.fields
    }

    fn check_call(&self, notes: &mut Notes) {
        notes.require(self.is_stopped, Defect::NotClosed, VERCEL);
        let first_input = &self.fields["input"];
        let started_empty = first_input
            .as_object()
            .is_none_or(|fields| fields.is_empty());
        if self.has_deltas {
            // Vercel's SDK joins the deltas to an input that the block started with.
            notes.require(started_empty, Defect::ItemFields, VERCEL);
        } else if self.has_input_piece && !started_empty {
            // Node's client drops that input at the first piece, even an empty one.
            notes.defect(Defect::ItemFields, NODE);
        } else {
            notes.require(!first_input.is_string(), Defect::ArgumentsType, OFFICIAL);
        }
    }
}

fn is_other_known_kind(kind: &str) -> bool {
    let is_of_a_server_tool = kind.ends_with("_tool_use") || kind.ends_with("_tool_result");
    is_of_a_server_tool || matches!(kind, "compaction" | "fallback")
}
