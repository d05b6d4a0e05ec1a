//! What a working server says, in each API, whole or streamed, with or without a tool.

use serde_json::{Value, json};

use crate::script::Request;

const ARGUMENTS: [&str; 2] = [r#"{"city":"#, r#""Paris"}"#];

/// The content type and the body.
pub fn answer(request: &Request) -> (&'static str, String) {
    let (model, tools) = (&request.body["model"], request.body["tools"].is_array());
    let dialect = match request.path.split('?').next().unwrap_or_default() {
        path if path.ends_with("/responses") => responses,
        path if path.ends_with("/messages") => messages,
        _ => chat,
    };
    let stream = request.body["stream"] == true;
    let parts = dialect(model, tools, stream);
    let event = |event: &Value| match (event.as_str(), event["type"].as_str()) {
        (Some(text), _) => format!("data: {text}\n\n"),
        (_, Some(name)) => format!("event: {name}\ndata: {event}\n\n"),
        _ => format!("data: {event}\n\n"),
    };
    if stream {
        ("text/event-stream", parts.iter().map(event).collect())
    } else {
        ("application/json", parts[0].to_string())
    }
}

fn chat(model: &Value, tools: bool, stream: bool) -> Vec<Value> {
    let reply = |key: &str, message: Value, finish: Option<&str>| json!({ "id": "c1", "model": model, "choices": [{ "index": 0, key: message, "finish_reason": finish }] });
    let call = |function: Value| json!({ "tool_calls": [{ "index": 0, "id": "t1", "type": "function", "function": function }] });
    let named = |arguments: &str| call(json!({ "name": "get_weather", "arguments": arguments }));
    let finish = Some(if tools { "tool_calls" } else { "stop" });
    if !stream {
        let message = if tools {
            named(&ARGUMENTS.concat())
        } else {
            json!({ "role": "assistant", "content": "PONG" })
        };
        return vec![reply("message", message, finish)];
    }
    let deltas = match tools {
        true => [
            named(ARGUMENTS[0]),
            call(json!({ "arguments": ARGUMENTS[1] })),
        ],
        false => [
            json!({ "role": "assistant", "content": "PO" }),
            json!({ "content": "NG" }),
        ],
    };
    let ending = [reply("delta", json!({}), finish), json!("[DONE]")];
    deltas
        .map(|delta| reply("delta", delta, None))
        .into_iter()
        .chain(ending)
        .collect()
}

fn responses(model: &Value, tools: bool, stream: bool) -> Vec<Value> {
    let response = |status, output| json!({ "object": "response", "model": model, "status": status, "output": output });
    let call = |arguments: &str| json!({ "type": "function_call", "name": "get_weather", "arguments": arguments });
    let message = |content| json!({ "type": "message", "role": "assistant", "content": content });
    let part = |text| json!({ "type": "output_text", "text": text });
    let item = if tools {
        call(&ARGUMENTS.concat())
    } else {
        message(json!([part("PONG")]))
    };
    let whole = response("completed", json!([item]));
    if !stream {
        return vec![whole];
    }
    let event = |kind, key: &str, value| json!({ "type": format!("response.{kind}"), "output_index": 0, key: value });
    let mut events = vec![event(
        "created",
        "response",
        response("in_progress", json!([])),
    )];
    if tools {
        events.push(event("output_item.added", "item", call("")));
        events.extend(
            ARGUMENTS.map(|piece| event("function_call_arguments.delta", "delta", json!(piece))),
        );
    } else {
        events.push(event("output_item.added", "item", message(json!([]))));
        events.push(event("content_part.added", "part", part("")));
        events.push(event("output_text.delta", "delta", json!("PONG")));
    }
    events.extend([
        event("output_item.done", "item", item),
        event("completed", "response", whole),
    ]);
    events
}

fn messages(model: &Value, tools: bool, stream: bool) -> Vec<Value> {
    let message = |content, stop| json!({ "type": "message", "model": model, "content": content, "stop_reason": stop });
    let block = |text, input| match tools {
        true => json!({ "type": "tool_use", "id": "t1", "name": "get_weather", "input": input }),
        false => json!({ "type": "text", "text": text }),
    };
    let stop = Some(if tools { "tool_use" } else { "end_turn" });
    if !stream {
        return vec![message(
            json!([block("PONG", json!({ "city": "Paris" }))]),
            stop,
        )];
    }
    let deltas = match tools {
        true => ARGUMENTS.map(|piece| json!({ "type": "input_json_delta", "partial_json": piece })),
        false => ["PO", "NG"].map(|piece| json!({ "type": "text_delta", "text": piece })),
    };
    let [first, second] =
        deltas.map(|delta| json!({ "type": "content_block_delta", "index": 0, "delta": delta }));
    vec![
        json!({ "type": "message_start", "message": message(json!([]), None) }),
        json!({ "type": "content_block_start", "index": 0, "content_block": block("", json!({})) }),
        first,
        second,
        json!({ "type": "content_block_stop", "index": 0 }),
        json!({ "type": "message_delta", "delta": { "stop_reason": stop } }),
        json!({ "type": "message_stop" }),
    ]
}
