//! How an event names its item and part. Node's client checks all of it, from `openai` 7 on.

use serde_json::Value;

use crate::{
    diagnose::Defect,
    dialect::{Notes, assembly::index_in, clients::NEWEST},
    json::Fields,
};

/// Checks that an event which adds to `item` has that item's id, and is meant for its type.
pub(super) fn check_event(kind: &str, event: &Value, item: &Value, notes: &mut Notes) {
    let (named, own) = (event.text("item_id"), item.text("id"));
    notes.require(!named.is_empty(), Defect::EventFields, NEWEST);
    let is_comparable = !named.is_empty() && !own.is_empty();
    notes.require(!is_comparable || named == own, Defect::IdChanges, NEWEST);
    let fits = item_type_for(kind, event).is_none_or(|meant| item["type"] == meant);
    notes.require(fits, Defect::ItemIndex, NEWEST);
}

fn item_type_for(kind: &str, event: &Value) -> Option<&'static str> {
    if kind.starts_with("reasoning") || event["part"]["type"] == "reasoning_text" {
        return Some("reasoning");
    }
    match kind.split('.').next() {
        Some("content_part" | "output_text" | "refusal") => Some("message"),
        Some("function_call_arguments") => Some("function_call"),
        _ => None,
    }
}

/// Checks that an event which adds an item or part has, in `field`, the index after the `count` before it.
pub(super) fn check_is_next(event: &Value, field: &str, count: usize, notes: &mut Notes) {
    match index_in(event, field) {
        None => notes.defect(Defect::EventFields, NEWEST),
        Some(index) => notes.require(index == count, Defect::ItemIndex, NEWEST),
    }
}

/// Checks that an item has a type and an id, which only a call may leave out.
pub(super) fn check_item(item: &Value, notes: &mut Notes) {
    let may_lack_id = item["type"] == "function_call" && item.get("id").is_none();
    let has_id = may_lack_id || !item.text("id").is_empty();
    notes.require(
        has_id && item["type"].is_string(),
        Defect::ItemFields,
        NEWEST,
    );
}
