//! What a working server with the one model `m` says, in full, so that every reference client accepts it.

mod chat;
mod messages;
mod responses;
mod turn;

use serde_json::{Value, json};

use crate::script::Request;
use turn::Turn;

/// One reply in both of its forms.
struct Forms {
    whole: Value,
    /// A string is sent as it is.
    events: Vec<Value>,
}

/// The content type and the body.
pub fn answer(request: &Request) -> (&'static str, String) {
    let path = request.path.split('?').next().unwrap_or_default();
    if request.method == "GET" && path.ends_with("/models") {
        let model = json!({ "id": "m", "object": "model", "created": 1, "owned_by": "test" });
        let list = json!({ "object": "list", "data": [model] });
        return ("application/json", list.to_string());
    }
    let turn = Turn::answering(&request.body);
    let forms = match path.rsplit('/').next() {
        Some("responses") => responses::forms(&turn),
        Some("messages") => messages::forms(&turn),
        _ => chat::forms(&turn),
    };
    if request.body["stream"] == true {
        (
            "text/event-stream",
            forms.events.iter().map(frame).collect(),
        )
    } else {
        ("application/json", forms.whole.to_string())
    }
}

fn frame(event: &Value) -> String {
    match (event.as_str(), event["type"].as_str()) {
        (Some(text), _) => format!("data: {text}\n\n"),
        (_, Some(name)) => format!("event: {name}\ndata: {event}\n\n"),
        _ => format!("data: {event}\n\n"),
    }
}

/// `object` with the fields of `more` added or replaced.
fn with(object: &Value, more: Value) -> Value {
    let mut object = object.clone();
    for (name, value) in more.as_object().into_iter().flatten() {
        object[name] = value.clone();
    }
    object
}

fn halves(text: &str) -> [&str; 2] {
    text.split_at(text.floor_char_boundary(text.len() / 2))
        .into()
}
