//! The reasoning of a chat stream, in each form that some provider demands back.

use serde_json::Value;

use super::REASONING_FIELDS;
use crate::{
    diagnose::Defect,
    dialect::{
        Event, Notes,
        assembly::{filled_fields, object},
        clients::PYTHON,
    },
    json::Fields,
};

/// OpenRouter's and LiteLLM's lists of signed or encrypted blocks.
const BLOCK_LISTS: [&str; 2] = ["reasoning_details", "thinking_blocks"];
/// The fields of such a block that come in pieces.
const BLOCK_TEXTS: [&str; 3] = ["text", "summary", "thinking"];
/// Gemini's and GitHub Copilot's signatures, which come whole.
const SIGNATURES: [&str; 2] = ["extra_content", "reasoning_opaque"];

/// Adds the reasoning in `delta` to `message`.
pub(super) fn add(message: &mut Value, event: &Event, delta: &Value, notes: &mut Notes) {
    for field in REASONING_FIELDS {
        if let Some(piece) = delta[field].as_str() {
            // DeepSeek wants the field back even if it stayed empty.
            if message[field].is_null() {
                message[field] = "".into();
            }
            notes.append(&mut message[field], piece);
        }
    }
    for field in SIGNATURES {
        if !delta[field].is_null() {
            message[field] = delta[field].clone();
        }
    }
    for field in BLOCK_LISTS {
        let pieces = delta.list(field);
        if pieces.is_empty() {
            continue;
        }
        notes.pieces += 1;
        notes.keep(event);
        // Python's client merges a list that comes again by its entries' indexes.
        let can_merge =
            message[field].is_null() || pieces.iter().all(|piece| piece["index"].is_u64());
        notes.require(can_merge, Defect::ChunkFields, PYTHON);
        let mut blocks = match message[field].take() {
            Value::Array(blocks) => blocks,
            _ => Vec::new(),
        };
        for piece in pieces {
            add_to_blocks(&mut blocks, piece);
        }
        message[field] = blocks.into();
    }
}

/// A signature covers a block's whole text, so the pieces must go back as one block.
fn add_to_blocks(blocks: &mut Vec<Value>, piece: &Value) {
    let is_continued = |block: &&mut Value| {
        let is_sealed = !block.text("signature").is_empty() || !block["data"].is_null();
        !is_sealed && block["type"] == piece["type"] && block["index"] == piece["index"]
    };
    let Some(block) = blocks.last_mut().filter(is_continued) else {
        return blocks.push(object(piece));
    };
    for (field, value) in filled_fields(piece) {
        match (&mut block[field], value) {
            (Value::String(text), Value::String(more)) if BLOCK_TEXTS.contains(&field.as_str()) => {
                text.push_str(more);
            }
            (slot, _) => *slot = value.clone(),
        }
    }
}
