//! A Responses stream: events that add items, and deltas that index into them.

use serde_json::{Value, json};

use crate::{
    diagnose::Defect,
    dialect::{Assembler, Event, Notes, StreamState, assembly::object},
    json::Fields,
};

#[derive(Clone, Default)]
pub(super) struct Assembly {
    created: bool,
    items: Vec<Value>,
    part_added: bool,
    text: Value,
    refusal: Value,
    /// The response as the last event that held it gave it.
    response: Value,
}

impl Assembler for Assembly {
    fn event(&mut self, event: &Event, notes: &mut Notes) -> StreamState {
        let json = event.json;
        if matches!(json.text("type"), "ping" | "keepalive") {
            return StreamState::Open;
        }
        let kind = json
            .text("type")
            .strip_prefix("response.")
            .unwrap_or_default();
        self.created |= kind == "created";
        if !self.created && kind != "failed" {
            notes.defect(Defect::EventOrder);
        }
        match kind {
            "completed" | "incomplete" | "failed" => {
                self.response = object(&json["response"]);
                self.response["status"] = kind.into();
                return StreamState::Closed;
            }
            "output_item.added" => {
                notes.keep(event);
                notes.pieces += u64::from(json["item"]["type"] != "message");
                notes.has_answer |= json["item"]["type"] == "function_call";
                self.part_added &= json["item"]["type"] != "message";
                self.items.push(object(&json["item"]));
            }
            _ => self.change_item(kind, event, notes),
        }
        StreamState::Open
    }

    fn finish(&mut self, notes: &mut Notes) -> Value {
        let Self {
            items,
            text,
            refusal,
            mut response,
            ..
        } = std::mem::take(self);
        let is_answer = |item: &Value| {
            item["type"] == "function_call"
                || !item["content"][0].text("text").is_empty() && item["type"] == "message"
        };
        if !notes.has_answer && refusal.is_null() {
            // The closing event may tell why nothing came, but an answer there alone was never streamed.
            if response.list("output").iter().any(is_answer) {
                notes.defect(Defect::AnswerNotStreamed);
            }
            if !response.list("output").is_empty() {
                return response;
            }
        }
        let mut output: Vec<Value> = items
            .into_iter()
            .filter(|item| item["type"] != "message")
            .collect();
        let text = text
            .as_str()
            .map(|text| json!({ "type": "output_text", "text": text }));
        let refusal = refusal
            .as_str()
            .map(|text| json!({ "type": "refusal", "refusal": text }));
        let content: Vec<Value> = text.into_iter().chain(refusal).collect();
        if !content.is_empty() {
            let first_call = output
                .iter()
                .position(|item| item["type"] == "function_call");
            let message = json!({ "type": "message", "role": "assistant", "content": content });
            output.insert(first_call.unwrap_or(output.len()), message);
        }
        response["output"] = output.into();
        response
    }
}

impl Assembly {
    fn change_item(&mut self, kind: &str, event: &Event, notes: &mut Notes) {
        let json = event.json;
        let item = match json["output_index"].as_u64() {
            Some(index) => usize::try_from(index)
                .ok()
                .and_then(|index| self.items.get_mut(index)),
            None => self.items.last_mut(),
        };
        match (kind, item) {
            (
                "content_part.added" | "output_text.delta" | "function_call_arguments.delta",
                None,
            ) => {
                notes.defect(Defect::EventOrder);
            }
            ("content_part.added", _) => self.part_added = true,
            ("output_text.delta", _) => {
                if !self.part_added {
                    notes.defect(Defect::EventOrder);
                }
                notes.answer(&mut self.text, json.text("delta"));
            }
            ("refusal.delta", _) => notes.append(&mut self.refusal, json.text("delta")),
            ("reasoning_text.delta" | "reasoning_summary_text.delta", _) => notes.pieces += 1,
            ("function_call_arguments.delta", Some(item)) => {
                notes.answer(&mut item["arguments"], json.text("delta"))
            }
            ("function_call_arguments.done", Some(item)) => {
                notes.keep(event);
                item["arguments"] = json["arguments"].clone();
            }
            ("output_item.done", Some(item)) => {
                notes.keep(event);
                *item = object(&json["item"]);
            }
            _ => {}
        }
    }
}
