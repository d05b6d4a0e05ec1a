//! The output in a Responses stream's closing event, from which the official clients take the answer.

use serde_json::Value;

use super::{fields, item::Item};
use crate::{
    diagnose::Defect,
    dialect::{
        Notes,
        assembly::MAX_ITEMS,
        clients::{NODE, OFFICIAL, PYTHON, VERCEL},
    },
    json::Fields,
};

pub(super) fn is_call(item: &Value) -> bool {
    item["type"] == "function_call"
}

pub(super) fn is_text(part: &Value) -> bool {
    part["type"] == "output_text" && !part.text("text").trim().is_empty()
}

pub(super) fn has_text(item: &Value) -> bool {
    item["type"] == "message" && item.list("content").iter().any(is_text)
}

/// Checks that the closing event repeats what was streamed.
pub(super) fn check_final_output(items: &[Item], response: &Value, notes: &mut Notes) {
    let output = response.list("output");
    for item in items {
        let has_twin = items.iter().any(|other| item.is_twin_of(other));
        notes.require(!has_twin, Defect::IdChanges, PYTHON);
        let repeated = output
            .iter()
            .take(MAX_ITEMS)
            .find(|other| item.is_same_as(other));
        notes.require(
            repeated.is_none_or(|other| item.has_id_of(other)),
            Defect::IdChanges,
            PYTHON,
        );
        notes.require(
            item.is_done || repeated.is_some(),
            Defect::NotClosed,
            PYTHON,
        );
        notes.require(
            item.is_done || item.kind() != "function_call",
            Defect::NotClosed,
            VERCEL,
        );
    }
    // With no list at all, Python's client falls back on the items that were done.
    if !response["output"].is_array() {
        return;
    }
    let is_repeated = if items.iter().any(|item| item.kind() == "function_call") {
        output.iter().any(is_call)
    } else {
        output.iter().any(has_text)
    };
    notes.require(is_repeated, Defect::OutputMissing, OFFICIAL);
    for item in output {
        if is_call(item) {
            fields::check_call(item, OFFICIAL, notes);
        } else if item["type"] == "message" {
            notes.require(item["content"].is_array(), Defect::ItemFields, NODE);
        }
    }
}
