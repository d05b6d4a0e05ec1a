//! The events and fields that clients need in a Responses stream, whatever came before them.

use serde_json::Value;

use super::address;
use crate::{
    diagnose::Defect,
    dialect::{
        Notes,
        clients::{Clients, NEWEST, NODE, OFFICIAL, PYTHON, VERCEL},
        optional::{Optional, are_right, is_absent_or},
    },
    json::{Fields, parse_reply},
};

/// What follows `response.` in the types that Node's client knows, up to the next dot.
const KNOWN_KINDS: &[&str] = &[
    "audio",
    "code_interpreter_call",
    "code_interpreter_call_code",
    "completed",
    "content_part",
    "created",
    "custom_tool_call_input",
    "failed",
    "file_search_call",
    "function_call_arguments",
    "image_generation_call",
    "in_progress",
    "incomplete",
    "mcp_call",
    "mcp_call_arguments",
    "mcp_list_tools",
    "output_item",
    "output_text",
    "queued",
    "reasoning_summary_part",
    "reasoning_summary_text",
    "reasoning_text",
    "refusal",
    "web_search_call",
];

const IN_TEXT_DELTA: &[Optional] = &[("logprobs", Value::is_array)];
const IN_LAST_RESPONSE: &[Optional] = &[
    ("incomplete_details", |details| {
        details["reason"].is_string()
    }),
    ("reasoning", Value::is_object),
    ("service_tier", Value::is_string),
];
const IN_USAGE: &[Optional] = &[
    ("input_tokens_details.cached_tokens", Value::is_number),
    ("output_tokens_details.reasoning_tokens", Value::is_number),
];
const IN_MESSAGE: &[Optional] = &[("phase", |phase| {
    phase == "commentary" || phase == "final_answer"
})];
const IN_REASONING: &[Optional] = &[("encrypted_content", Value::is_string)];

/// A field that an event must have, and who needs it.
type Need = (&'static str, fn(&Value) -> bool, Clients);

/// The indexes that are used to look something up are checked by that lookup.
fn needs_of(kind: &str) -> &'static [Need] {
    const ITEM_ID: Need = ("item_id", Value::is_string, VERCEL);
    const OUTPUT_INDEX: Need = ("output_index", Value::is_number, VERCEL);
    const SUMMARY_INDEX: Need = ("summary_index", Value::is_number, VERCEL);
    const DELTA: Need = ("delta", Value::is_string, VERCEL);
    const JOINED_DELTA: Need = ("delta", Value::is_string, PYTHON);
    const PART: Need = ("part", Value::is_object, NODE);
    const ARGUMENTS: Need = ("arguments", Value::is_string, VERCEL);
    match kind {
        "output_item.added" | "output_item.done" => &[OUTPUT_INDEX],
        "content_part.added" | "content_part.done" => &[PART],
        "output_text.delta" => &[ITEM_ID, DELTA, JOINED_DELTA],
        "function_call_arguments.delta" => &[ITEM_ID, OUTPUT_INDEX, DELTA, JOINED_DELTA],
        "function_call_arguments.done" => &[ITEM_ID, OUTPUT_INDEX, ARGUMENTS],
        "reasoning_summary_part.added" => &[ITEM_ID, SUMMARY_INDEX, PART],
        "reasoning_summary_part.done" => &[ITEM_ID, SUMMARY_INDEX],
        "reasoning_summary_text.delta" => &[ITEM_ID, SUMMARY_INDEX, DELTA],
        _ => &[],
    }
}

/// The event's type without `response.`, or empty.
pub(super) fn kind_of(event: &Value) -> &str {
    event
        .text("type")
        .strip_prefix("response.")
        .unwrap_or_default()
}

pub(super) fn check_event(event: &Value, notes: &mut Notes) {
    let kind = kind_of(event);
    let stem = kind.split('.').next().unwrap_or_default();
    let is_known = KNOWN_KINDS.contains(&stem) || event["type"] == "keepalive";
    notes.require(is_known, Defect::UnknownEvent, NODE);
    notes.require(event["type"].is_string(), Defect::UnknownEvent, VERCEL);
    for (field, is_right, clients) in needs_of(kind) {
        notes.require(is_right(&event[field]), Defect::EventFields, *clients);
    }
    if kind == "output_text.delta" {
        notes.require(are_right(event, IN_TEXT_DELTA), Defect::EventFields, VERCEL);
    }
}

/// Checks the response in `response.created` or a later event of its kind.
pub(super) fn check_response(kind: &str, response: &Value, notes: &mut Notes) {
    notes.require(response["output"].is_array(), Defect::OutputMissing, NODE);
    for item in response.list("output") {
        address::check_item(item, notes);
    }
    if matches!(kind, "created" | "in_progress") {
        let is_labelled = response["id"].is_string()
            && response["model"].is_string()
            && response["created_at"].is_number();
        let breaks = if kind == "created" { VERCEL } else { NEWEST };
        notes.require(is_labelled, Defect::ResponseLabels, breaks);
    }
    if matches!(kind, "created" | "completed" | "incomplete") {
        notes.require(response.is_object(), Defect::OutputMissing, PYTHON | VERCEL);
    }
    if matches!(kind, "completed" | "incomplete") {
        notes.require(
            is_absent_or(&response["usage"], is_usage),
            Defect::UsageFields,
            VERCEL,
        );
        notes.require(
            are_right(response, IN_LAST_RESPONSE),
            Defect::EventFields,
            VERCEL,
        );
    }
}

fn is_usage(usage: &Value) -> bool {
    usage["input_tokens"].is_number()
        && usage["output_tokens"].is_number()
        && usage.get("total_tokens").is_none_or(Value::is_number)
        && are_right(usage, IN_USAGE)
}

/// Checks an item in `output_item.added`.
pub(super) fn check_added(item: &Value, notes: &mut Notes) {
    check_item(item, notes);
    match item.text("type") {
        "message" => notes.require(item["content"].is_array(), Defect::ItemFields, PYTHON),
        "function_call" => notes.require(item["arguments"].is_string(), Defect::ItemFields, VERCEL),
        _ => {}
    }
}

/// Checks an item in `output_item.done`, from which Vercel's SDK takes a call.
pub(super) fn check_done(item: &Value, notes: &mut Notes) {
    check_item(item, notes);
    if item["type"] == "function_call" {
        let has_status = matches!(
            item.text("status"),
            "in_progress" | "completed" | "incomplete"
        );
        notes.require(has_status, Defect::ItemFields, VERCEL);
        check_call(item, VERCEL, notes);
    }
}

fn check_item(item: &Value, notes: &mut Notes) {
    notes.require(item.is_object(), Defect::ItemFields, NODE);
    address::check_item(item, notes);
    let kind = item.text("type");
    if matches!(kind, "" | "message" | "reasoning" | "function_call") {
        notes.require(
            !kind.is_empty() && item["id"].is_string(),
            Defect::ItemFields,
            VERCEL,
        );
    }
    if kind == "message" {
        notes.require(item["content"].is_array(), Defect::ItemFields, NODE);
        notes.require(are_right(item, IN_MESSAGE), Defect::ItemFields, VERCEL);
    }
    if kind == "reasoning" {
        notes.require(are_right(item, IN_REASONING), Defect::ItemFields, VERCEL);
    }
    if kind == "function_call" {
        notes.require(item["call_id"].is_string(), Defect::CallId, VERCEL);
        notes.require(item["name"].is_string(), Defect::ItemFields, VERCEL);
    }
}

/// Checks a part in `content_part.added`.
pub(super) fn check_part(part: &Value, notes: &mut Notes) {
    notes.require(
        matches!(part.text("type"), "output_text" | "refusal"),
        Defect::ItemFields,
        OFFICIAL,
    );
    notes.require(
        part["type"] == "refusal" || part["text"].is_string(),
        Defect::ItemFields,
        PYTHON,
    );
}

/// Checks a finished call, in the place from which `clients` take it.
pub(super) fn check_call(call: &Value, clients: Clients, notes: &mut Notes) {
    let arguments = &call["arguments"];
    notes.require(!call.text("call_id").is_empty(), Defect::CallId, clients);
    notes.require(!call.text("name").is_empty(), Defect::ItemFields, clients);
    if is_absent_or(arguments, Value::is_string) {
        notes.require(
            parse_reply(call.text("arguments")).is_ok(),
            Defect::ItemFields,
            clients,
        );
    } else {
        notes.defect(Defect::ArgumentsType, clients);
    }
}
