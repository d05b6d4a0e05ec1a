//! What a Responses stream is put together to, and whom each fault in it breaks.

use serde_json::{Value, json};

use super::stream::Assembly;
use crate::{
    diagnose::Defect,
    dialect::{
        assembly::{assemble, feed},
        clients::{Clients, NEWEST, NOBODY, NODE, OFFICIAL, PYTHON, VERCEL},
    },
};

fn call() -> Value {
    json!({
        "type": "function_call", "id": "i", "call_id": "c", "name": "f", "arguments": "{}", "status": "completed",
    })
}

fn response(output: Value) -> Value {
    json!({ "id": "r", "model": "m", "created_at": 1, "output": output })
}

fn created() -> Value {
    json!({ "type": "response.created", "response": response(json!([])) })
}

/// The output of a stream of these whole items and this closing output, and its defects.
fn output_of(items: &[Value], closing: Value) -> (Value, Vec<Defect>) {
    let mut events = vec![created()];
    for (index, item) in items.iter().enumerate() {
        for kind in ["added", "done"] {
            events.push(item_event(kind, Some(index), item.clone()));
        }
    }
    events.push(json!({ "type": "response.completed", "response": response(closing) }));
    let (reply, defects) = assemble(Assembly::default(), &events.into());
    (reply["output"].clone(), defects)
}

#[test]
fn encrypted_reasoning_is_kept_wherever_it_came() {
    let bare = json!({ "type": "reasoning", "id": "t", "summary": [] });
    let sealed = json!({ "type": "reasoning", "id": "t", "summary": [], "encrypted_content": "e" });
    let whole = json!([sealed, call()]);
    assert_eq!(
        output_of(&[bare, call()], whole.clone()),
        (whole.clone(), vec![])
    );
    assert_eq!(
        output_of(&[sealed, call()], json!([])),
        (whole, vec![Defect::OutputMissing])
    );
}

#[test]
fn an_item_of_an_unknown_type_is_kept_as_it_came() {
    let items = [json!({ "type": "novelty", "id": "n" }), call()];
    assert_eq!(output_of(&items, json!([])).0, json!(items));
}

/// The clients that `defect` breaks in a stream that opens well and goes on with `events`.
fn broken_by(defect: Defect, events: &[Value]) -> Clients {
    let events = [&[created()], events].concat();
    let notes = feed(&mut Assembly::default(), &events.into());
    let found = notes.findings.iter().find(|found| found.defect == defect);
    found.map_or(NOBODY, |found| found.breaks)
}

fn item_event(kind: &str, index: Option<usize>, item: Value) -> Value {
    json!({ "type": format!("response.output_item.{kind}"), "output_index": index, "item": item })
}

fn part_event(kind: &str, index: Option<usize>) -> Value {
    let part = &message()["content"][0];
    json!({
        "type": format!("response.{kind}"), "item_id": "m", "output_index": index, "content_index": 0, "part": part,
    })
}

fn message() -> Value {
    json!({ "type": "message", "id": "m", "content": [{ "type": "output_text", "text": "" }] })
}

#[test]
fn a_message_with_no_content_breaks_the_official_clients() {
    let added = item_event("added", Some(0), json!({ "type": "message", "id": "m" }));
    assert_eq!(broken_by(Defect::ItemFields, &[added]), OFFICIAL);
}

#[test]
fn python_needs_an_index_only_in_the_events_that_it_reads() {
    let broken = |added_under, kind, index| {
        let added = item_event("added", added_under, message());
        broken_by(Defect::EventFields, &[added, part_event(kind, index)])
    };
    assert_eq!(broken(Some(0), "output_text.done", None), OFFICIAL);
    assert_eq!(broken(Some(0), "content_part.done", None), NODE);
    assert_eq!(
        broken(None, "output_text.done", Some(0)),
        PYTHON | VERCEL | NEWEST
    );
    assert_eq!(broken(None, "content_part.done", Some(0)), VERCEL | NEWEST);
}

#[test]
fn vercel_takes_a_call_that_was_never_added_but_no_message() {
    let broken = |item| broken_by(Defect::NotAnnounced, &[item_event("done", Some(0), item)]);
    assert_eq!(broken(call()), NODE);
    assert_eq!(broken(message()), NODE | VERCEL);
}
