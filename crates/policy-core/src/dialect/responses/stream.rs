//! A Responses stream: events that add items, and deltas that index into them.
//!
//! The official clients find an item by its index and take the answer from the closing event.
//! Vercel's SDK finds it by its id, and takes text from the deltas and a call from its last event.

use serde_json::{Value, json};

use super::{
    address,
    closing::{check_final_output, has_text, is_call, is_text},
    fields::{self, kind_of},
    item::Item,
};
use crate::{
    diagnose::Defect,
    dialect::{
        Assembler, Event, Notes, StreamState,
        assembly::{index_in, object},
        clients::{EVERYONE, Framing, NEWEST, NOBODY, NODE, OFFICIAL, PYTHON, VERCEL},
    },
    json::Fields,
};

/// The events that need an item to add to.
const ADDITIONS: [&str; 3] = [
    "content_part.added",
    "output_text.delta",
    "function_call_arguments.delta",
];

#[derive(Clone, Default)]
pub(super) struct Assembly {
    /// The response's id, once `response.created` has come.
    id: Option<Value>,
    model: Value,
    items: Vec<Item>,
    /// Whether reasoning came that belongs to no item.
    has_stray_reasoning: bool,
    /// The response of the closing event.
    response: Value,
}

impl Assembler for Assembly {
    fn event(&mut self, event: &Event, notes: &mut Notes) -> StreamState {
        let (json, kind) = (event.json, kind_of(event.json));
        fields::check_event(json, notes);
        if self.id.is_none() && !matches!(kind, "created" | "failed") {
            let is_ping = matches!(json.text("type"), "ping" | "keepalive") || event.name == "ping";
            notes.defect(
                if is_ping {
                    Defect::UnknownEvent
                } else {
                    Defect::EventOrder
                },
                OFFICIAL,
            );
        }
        match kind {
            "created" | "queued" | "in_progress" => self.restate(kind, &json["response"], notes),
            "completed" | "incomplete" | "failed" => {
                self.close(kind, &json["response"], notes);
                return StreamState::Closed;
            }
            "output_item.added" => self.add_item(event, notes),
            _ if kind.contains('.') => self.change_item(kind, event, notes),
            _ => {}
        }
        StreamState::Open
    }

    fn trailing_event(&self, event: &Event, notes: &mut Notes) {
        fields::check_event(event.json, notes);
        // Node's client puts a late item or part in place of the one in the closing event.
        let (item, part) = (&event.json["item"], &event.json["part"]);
        let loses_text =
            (item["type"] == "message" && !has_text(item)) || (part.is_object() && !is_text(part));
        notes.require(!loses_text, Defect::EventTooLate, NODE);
    }

    fn framing(&self) -> Framing {
        Framing {
            byte_order_mark: NOBODY,
            unfinished_ending: PYTHON | VERCEL,
            name_alone: OFFICIAL,
            setting_alone: PYTHON,
            filler: EVERYONE,
        }
    }

    fn finish(&mut self, notes: &mut Notes) -> Value {
        let Self {
            items,
            has_stray_reasoning,
            model,
            mut response,
            ..
        } = std::mem::take(self);
        if response["model"].is_null() {
            response["model"] = model;
        }
        let output = response.list("output");
        let has_final_answer = output.iter().any(|item| is_call(item) || has_text(item));
        if notes.has_answer {
            check_final_output(&items, &response, notes);
        } else if !output.is_empty() {
            // The closing event may tell why nothing came, but an answer there alone was never streamed.
            notes.require(!has_final_answer, Defect::AnswerNotStreamed, VERCEL);
            return response;
        } else if has_stray_reasoning && items.is_empty() {
            response["output"] = json!([{ "type": "reasoning" }]);
            return response;
        }
        // A turn with a call is handed back, and only the closing event may have its encrypted reasoning.
        if !notes.findings.is_empty() || !output.iter().any(is_call) {
            response["output"] = items.into_iter().map(Item::finish).collect();
        }
        response
    }
}

impl Assembly {
    /// Reads an event that holds the whole response so far.
    fn restate(&mut self, kind: &str, response: &Value, notes: &mut Notes) {
        self.check_response(kind, response, notes);
        if self.model.is_null() {
            self.model = response["model"].clone();
        }
        // Node's client replaces all that it has with this response.
        let has_every_item = response.list("output").len() >= self.items.len();
        notes.require(has_every_item, Defect::EventTooLate, NODE);
    }

    fn close(&mut self, kind: &str, response: &Value, notes: &mut Notes) {
        self.check_response(kind, response, notes);
        self.response = object(response);
        // vLLM ends an aborted response with `response.completed` too.
        if !matches!(response.text("status"), "failed" | "cancelled") {
            self.response["status"] = kind.into();
        }
        if kind == "incomplete" && self.items.iter().any(|item| item.kind() == "function_call") {
            notes.defect(Defect::CallFinishReason, PYTHON | VERCEL);
        }
    }

    fn check_response(&mut self, kind: &str, response: &Value, notes: &mut Notes) {
        fields::check_response(kind, response, notes);
        let id = self.id.get_or_insert_with(|| response["id"].clone());
        notes.require(*id == response["id"], Defect::IdChanges, PYTHON);
    }

    fn add_item(&mut self, event: &Event, notes: &mut Notes) {
        notes.keep(event);
        fields::check_added(&event.json["item"], notes);
        let item = Item::new(event.json, notes);
        if self.items.iter().any(|known| known.index == item.index) {
            let defect = if item.index.is_some() {
                Defect::ItemIndex
            } else {
                Defect::EventFields
            };
            notes.defect(defect, PYTHON);
        }
        address::check_is_next(event.json, "output_index", self.items.len(), notes);
        let is_new = !self.items.iter().any(|known| known.shares_id_with(&item));
        notes.require(is_new, Defect::IdChanges, NEWEST);
        self.items.push(item);
    }

    fn change_item(&mut self, kind: &str, event: &Event, notes: &mut Notes) {
        let json = event.json;
        if matches!(kind, "output_item.done" | "function_call_arguments.done") {
            notes.keep(event);
        }
        if kind == "output_item.done" {
            fields::check_done(&json["item"], notes);
        }
        match self.find_item(kind, index_in(json, "output_index"), notes) {
            Some(position) => self.items[position].apply(kind, json, notes),
            None => self.read_unannounced(kind, json, notes),
        }
    }

    /// Node's client takes the index for a position, and Python's for the one that the item was added under.
    fn find_item(&self, kind: &str, index: Option<usize>, notes: &mut Notes) -> Option<usize> {
        let added_under = self.items.iter().rposition(|item| item.index == index);
        let python_looks = ADDITIONS.contains(&kind) || kind == "output_text.done";
        let Some(index) = index else {
            notes.defect(Defect::EventFields, NODE);
            notes.require(
                added_under.is_some() || !python_looks,
                Defect::EventFields,
                PYTHON,
            );
            return self.items.len().checked_sub(1);
        };
        if index < self.items.len() {
            notes.require(
                added_under.is_some() || !python_looks,
                Defect::EventFields,
                PYTHON,
            );
            return added_under.or(Some(index));
        }
        if added_under.is_some() {
            notes.defect(Defect::ItemIndex, NODE);
            notes.require(!ADDITIONS.contains(&kind), Defect::EventOrder, NODE);
        }
        added_under
    }

    /// Reads an event of an item that was never added.
    fn read_unannounced(&mut self, kind: &str, event: &Value, notes: &mut Notes) {
        if ADDITIONS.contains(&kind) {
            return notes.defect(Defect::EventOrder, OFFICIAL);
        }
        notes.defect(Defect::NotAnnounced, NODE);
        let done = event["item"].text("type");
        self.has_stray_reasoning |= kind.starts_with("reasoning") || done == "reasoning";
        // Vercel's SDK takes a call from its last event alone, and nothing else.
        notes.require(
            !matches!(done, "message" | "reasoning"),
            Defect::NotAnnounced,
            VERCEL,
        );
        if done == "function_call" {
            let mut call = Item::new(event, notes);
            call.is_done = true;
            self.items.push(call);
        }
    }
}
