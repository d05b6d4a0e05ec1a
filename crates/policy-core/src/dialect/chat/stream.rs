//! A chat stream: chunks with deltas of one message.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{REASONING_FIELDS, stop_of};
use crate::{
    diagnose::Defect,
    dialect::{Api, Assembler, Event, Notes, Stop, StreamState, Turn},
    json::Fields,
};

#[derive(Clone, Default)]
pub(super) struct Assembly {
    model: Value,
    usage: Value,
    message: Value,
    reasoning_details: Vec<Value>,
    calls: BTreeMap<u64, Value>,
    finish_reason: String,
}

impl Assembler for Assembly {
    /// Chunks may lack a choice or a delta: Azure's filter results and the usage chunk do.
    fn event(&mut self, event: &Event, notes: &mut Notes) -> StreamState {
        let chunk = event.json;
        if Api::of_reply(chunk).is_some_and(|api| api != Api::Chat) {
            notes.defect(Defect::EventOrder);
        }
        if self.model.is_null() && !chunk.text("model").trim().is_empty() {
            self.model = chunk["model"].clone();
        }
        if chunk["usage"].is_object() {
            self.usage = chunk["usage"].clone();
        }
        let choice = &chunk["choices"][0];
        let pieces_before = notes.pieces;
        self.read_delta(event, &choice["delta"], notes);

        let stop = stop_of(&self.finish_reason);
        let finish_reason = choice.text("finish_reason");
        // Open WebUI puts `stop` on reasoning chunks; more content shows that it was not the end.
        let went_on = stop == Some(Stop::Done) && notes.pieces > pieces_before;
        let is_final = matches!(stop, Some(Stop::Refused | Stop::Aborted));
        if !is_final && (went_on || !finish_reason.is_empty()) {
            self.finish_reason = finish_reason.to_owned();
        }
        if self.finish_reason.is_empty() {
            StreamState::Open
        } else {
            StreamState::Stopped
        }
    }

    fn closes_at_done(&self) -> bool {
        true
    }

    fn finish(&mut self, notes: &mut Notes) -> Value {
        let Self {
            model,
            usage,
            mut message,
            reasoning_details,
            calls,
            finish_reason,
        } = std::mem::take(self);
        if !calls.keys().copied().eq(0..calls.len() as u64) {
            notes.defect(Defect::CallIndex);
        }
        message["role"] = "assistant".into();
        if !calls.is_empty() {
            message["tool_calls"] = calls.into_values().collect();
        }
        if !reasoning_details.is_empty() {
            message["reasoning_details"] = reasoning_details.into();
        }
        json!({ "model": model, "usage": usage, "choices": [{ "message": message, "finish_reason": finish_reason }] })
    }
}

impl Assembly {
    fn read_delta(&mut self, event: &Event, delta: &Value, notes: &mut Notes) {
        let mut content = Turn::default();
        content.read_content(delta);
        notes.answer(&mut self.message["content"], &content.text);
        for field in REASONING_FIELDS.into_iter().chain(["refusal"]) {
            if !delta.text(field).is_empty() {
                notes.append(&mut self.message[field], delta.text(field));
            }
        }
        if !delta.list("reasoning_details").is_empty() {
            notes.pieces += 1;
            notes.keep(event);
            self.reasoning_details
                .extend_from_slice(delta.list("reasoning_details"));
        }
        for (position, piece) in (0..).zip(delta.list("tool_calls")) {
            if !piece["index"].is_u64() {
                notes.defect(Defect::CallIndex);
            }
            notes.keep(event);
            let call = self
                .calls
                .entry(piece["index"].as_u64().unwrap_or(position))
                .or_default();
            add_call_piece(call, piece, notes);
        }
    }
}

fn add_call_piece(call: &mut Value, piece: &Value, notes: &mut Notes) {
    notes.pieces += 1;
    notes.has_answer = true;
    call["type"] = "function".into();
    // Gemini's thought signature is in `extra_content`.
    for field in ["id", "extra_content"] {
        if call[field].is_null() && !piece[field].is_null() {
            call[field] = piece[field].clone();
        }
    }
    let (function, piece) = (&mut call["function"], &piece["function"]);
    // Some servers repeat the name in every piece.
    if function.text("name") != piece.text("name") {
        notes.append(&mut function["name"], piece.text("name"));
    }
    notes.append(&mut function["arguments"], piece.text("arguments"));
}
