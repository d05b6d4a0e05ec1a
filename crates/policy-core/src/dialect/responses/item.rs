//! One output item of a Responses stream, and the events that index into it.

use serde_json::{Value, json};

use super::{address, fields};
use crate::{
    diagnose::Defect,
    dialect::{
        Notes,
        assembly::{filled_fields, index_in, object},
        clients::{Clients, NODE, OFFICIAL, PYTHON, VERCEL},
    },
    json::Fields,
};

#[derive(Clone)]
pub(super) struct Item {
    /// The `output_index` under which it was added.
    pub index: Option<usize>,
    pub is_done: bool,
    /// As it was added. Later events must keep to its type and ids.
    added: Value,
    fields: Value,
    text: Value,
    refusal: Value,
    parts: usize,
    summaries: usize,
    /// The index of a part or summary that was last closed with something that is none.
    spoiled_part: Option<usize>,
}

impl Item {
    pub fn new(event: &Value, notes: &mut Notes) -> Self {
        let item = object(&event["item"]);
        notes.count_item();
        notes.pieces += u64::from(item["type"] != "message");
        notes.has_answer |= item["type"] == "function_call";
        Self {
            index: index_in(event, "output_index"),
            is_done: false,
            parts: item.list("content").len(),
            summaries: item.list("summary").len(),
            spoiled_part: None,
            text: Value::Null,
            refusal: Value::Null,
            fields: item.clone(),
            added: item,
        }
    }

    pub fn kind(&self) -> &str {
        self.fields.text("type")
    }

    /// Whether `other`, of the closing event, is this item as Python's client tells.
    pub fn is_same_as(&self, other: &Value) -> bool {
        let key = if self.kind() == "function_call" {
            "call_id"
        } else {
            "id"
        };
        self.fields["type"] == other["type"] && self.fields[key] == other[key]
    }

    /// Whether both were done as one item, under two indexes.
    pub fn is_twin_of(&self, other: &Self) -> bool {
        self.is_done && other.is_done && self.index != other.index && self.is_same_as(&other.fields)
    }

    /// Whether the two have one id, whatever their types.
    pub fn shares_id_with(&self, other: &Self) -> bool {
        let id = self.fields.text("id");
        !id.is_empty() && id == other.fields.text("id")
    }

    pub fn has_id_of(&self, other: &Value) -> bool {
        self.fields["id"] == other["id"] || self.fields["id"].is_null()
    }

    pub fn apply(&mut self, kind: &str, event: &Value, notes: &mut Notes) {
        if kind != "output_item.done" {
            address::check_event(kind, event, &self.fields, notes);
        }
        self.check_part_is_sound(kind, event, notes);
        let delta = event.text("delta");
        match kind {
            "content_part.added" => {
                address::check_is_next(event, "content_index", self.parts, notes);
                self.parts += 1;
                if self.kind() == "message" {
                    fields::check_part(&event["part"], notes);
                }
            }
            "output_text.delta" => {
                notes.require(self.parts > 0, Defect::EventOrder, OFFICIAL);
                notes.require(self.kind() == "message", Defect::ItemIndex, PYTHON);
                self.check_is_open(&event["item_id"], notes);
                self.check_part_index(event, OFFICIAL, notes);
                notes.answer(&mut self.text, delta);
            }
            "output_text.done" => self.check_part_index(event, OFFICIAL, notes),
            "content_part.done" | "reasoning_text.done" => {
                self.check_part_index(event, NODE, notes)
            }
            "refusal.delta" => notes.append(&mut self.refusal, delta),
            "function_call_arguments.delta" => {
                notes.require(self.kind() == "function_call", Defect::ItemIndex, PYTHON);
                notes.require(
                    self.added["arguments"].is_string(),
                    Defect::ItemFields,
                    PYTHON,
                );
                notes.answer(&mut self.fields["arguments"], delta);
            }
            "function_call_arguments.done" => {
                self.update(&json!({ "arguments": event["arguments"] }))
            }
            "reasoning_text.delta" => {
                notes.pieces += 1;
                self.check_part_index(event, NODE, notes);
            }
            "reasoning_summary_part.added" => {
                address::check_is_next(event, "summary_index", self.summaries, notes);
                self.summaries += 1;
                notes.require(self.added["summary"].is_array(), Defect::ItemFields, NODE);
                self.check_is_open(&event["item_id"], notes);
            }
            "reasoning_summary_text.delta" | "reasoning_summary_part.done" => {
                notes.pieces += 1;
                check_index(
                    index_in(event, "summary_index"),
                    self.summaries,
                    NODE,
                    notes,
                );
                self.check_is_open(&event["item_id"], notes);
            }
            "reasoning_summary_text.done" => {
                check_index(
                    index_in(event, "summary_index"),
                    self.summaries,
                    NODE,
                    notes,
                );
            }
            "output_item.done" => self.close(&event["item"], notes),
            _ => {}
        }
    }

    /// Node's client replaces a part with the one in its `done` event, and needs it for any later event.
    fn check_part_is_sound(&mut self, kind: &str, event: &Value, notes: &mut Notes) {
        let Some(index) = index_in(event, "summary_index").or(index_in(event, "content_index"))
        else {
            return;
        };
        let is_spoiled = self.spoiled_part == Some(index) && kind != "content_part.done";
        notes.require(!is_spoiled, Defect::ItemFields, NODE);
        let spoils = match kind {
            "content_part.done" => event["part"].text("type").is_empty(),
            "reasoning_summary_part.done" => !event["part"].is_object(),
            _ => false,
        };
        if spoils {
            self.spoiled_part = Some(index);
        }
    }

    fn check_part_index(&self, event: &Value, clients: Clients, notes: &mut Notes) {
        check_index(index_in(event, "content_index"), self.parts, clients, notes);
    }

    /// Vercel's SDK finds text and reasoning by their item's id, until that item is done.
    fn check_is_open(&self, id: &Value, notes: &mut Notes) {
        let is_comparable = id.is_string() && self.added["id"].is_string();
        notes.require(
            !is_comparable || *id == self.added["id"],
            Defect::IdChanges,
            VERCEL,
        );
        notes.require(!self.is_done, Defect::EventTooLate, VERCEL);
    }

    fn close(&mut self, done: &Value, notes: &mut Notes) {
        let is_kept = |field: &str| self.added[field] == done[field];
        // Python's client lets a call, and nothing else, gain its id late.
        let gains_id = self.kind() == "function_call" && self.added["id"].is_null();
        let is_same = is_kept("type") && is_kept("call_id") && (is_kept("id") || gains_id);
        let was_empty = self.added == json!({});
        notes.require(is_same || was_empty, Defect::IdChanges, PYTHON);
        if matches!(self.kind(), "message" | "reasoning") {
            self.check_is_open(&done["id"], notes);
        }
        self.update(done);
        // Node's client looks up any later event's part in this item.
        self.parts = done.list("content").len();
        self.summaries = done.list("summary").len();
        self.is_done = true;
    }

    fn update(&mut self, newer: &Value) {
        for (field, value) in filled_fields(newer) {
            self.fields[field] = value.clone();
        }
    }

    /// The item as it was streamed: a message holds only what came in deltas.
    pub fn finish(mut self) -> Value {
        let text = self
            .text
            .as_str()
            .map(|text| json!({ "type": "output_text", "text": text }));
        let refusal = self
            .refusal
            .as_str()
            .map(|text| json!({ "type": "refusal", "refusal": text }));
        let content: Vec<Value> = text.into_iter().chain(refusal).collect();
        let is_of_its_own_kind = matches!(self.kind(), "function_call" | "reasoning");
        if self.kind() == "message" || (!content.is_empty() && !is_of_its_own_kind) {
            self.fields["type"] = "message".into();
            self.fields["role"] = "assistant".into();
            self.fields["content"] = content.into();
        }
        self.fields
    }
}

/// Checks an index into the `count` parts that were added.
fn check_index(index: Option<usize>, count: usize, clients: Clients, notes: &mut Notes) {
    match index {
        None => notes.defect(Defect::EventFields, clients),
        Some(_) if count == 0 => notes.defect(Defect::NotAnnounced, clients),
        Some(index) => notes.require(index < count, Defect::ItemIndex, clients),
    }
}
