//! The fields that clients need in a chat chunk, whatever came before it.

use serde_json::Value;

use crate::{
    diagnose::Defect,
    dialect::{
        Api, Notes,
        clients::{EVERYONE, NODE, OFFICIAL, PYTHON, VERCEL},
        optional::{Optional, are_right},
    },
    json::Fields,
};

/// Python's client passes over anything whose `object` is not this.
pub(super) const CHUNK: &str = "chat.completion.chunk";

const IN_CHUNK: &[Optional] = &[
    ("id", Value::is_string),
    ("model", Value::is_string),
    ("created", Value::is_number),
];
const IN_USAGE: &[Optional] = &[
    ("prompt_tokens", Value::is_number),
    ("completion_tokens", Value::is_number),
    ("total_tokens", Value::is_number),
    ("prompt_tokens_details.cached_tokens", Value::is_number),
    (
        "completion_tokens_details.reasoning_tokens",
        Value::is_number,
    ),
];
const IN_CHOICE: &[Optional] = &[("finish_reason", Value::is_string)];
const IN_DELTA: &[Optional] = &[
    ("role", Value::is_string),
    ("content", |content| {
        content.is_string() || content.is_array()
    }),
    ("reasoning", Value::is_string),
    ("reasoning_content", Value::is_string),
    ("tool_calls", Value::is_array),
];
const IN_CALL: &[Optional] = &[
    ("function.name", Value::is_string),
    ("extra_content.google.thought_signature", Value::is_string),
];

pub(super) fn check_envelope(chunk: &Value, notes: &mut Notes) {
    if !chunk["choices"].is_array() {
        if Api::of_reply(chunk).is_some() {
            return notes.defect(Defect::EventOrder, EVERYONE);
        }
        if chunk["object"] == CHUNK {
            return notes.defect(Defect::ChunkFields, EVERYONE);
        }
        return notes.defect(Defect::UnknownEvent, NODE | VERCEL);
    }
    notes.require(are_right(chunk, IN_CHUNK), Defect::ChunkFields, VERCEL);
    // Vercel's SDK takes the field itself for an error, whatever it holds.
    notes.require(chunk.get("error").is_none(), Defect::BlankError, VERCEL);
    notes.require(
        are_right(&chunk["usage"], IN_USAGE),
        Defect::UsageFields,
        VERCEL,
    );
}

pub(super) fn check_choice(chunk: &Value, choice: &Value, notes: &mut Notes) {
    let delta = &choice["delta"];
    let calls = delta.list("tool_calls");
    let has_call = !calls.is_empty();
    let has_right_types = are_right(choice, IN_CHOICE)
        && are_right(delta, IN_DELTA)
        && calls.iter().all(|call| are_right(call, IN_CALL));
    notes.require(has_right_types, Defect::ChunkFields, VERCEL);
    // Gateways in Lua write an empty list so.
    notes.require(
        !delta["tool_calls"].is_object(),
        Defect::ChunkFields,
        EVERYONE,
    );
    notes.require(choice["index"] == 0, Defect::ChunkFields, OFFICIAL);
    if chunk["object"] == CHUNK {
        notes.require(delta.is_object(), Defect::ChunkFields, PYTHON);
    } else if has_call || !delta.text("content").is_empty() {
        notes.defect(Defect::ChunkFields, PYTHON);
    }
    // Node's client lets a `message` replace the one that it is building.
    notes.require(
        !has_call || choice["message"].is_null(),
        Defect::ChunkFields,
        NODE,
    );
}
