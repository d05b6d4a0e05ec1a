//! OpenAI Responses.

use serde_json::{Value, json};

use super::{
    Forms, halves,
    turn::{ARGUMENTS, CALL_ID, OUTPUT_TOKENS, SIGNATURE, Saying, THOUGHT, TOOL, Turn},
    with,
};

/// An output item, and how it is streamed.
struct Item {
    done: Value,
    /// The fields that differ when it is first announced.
    at_first: Value,
    events: Vec<Value>,
}

pub(super) fn forms(turn: &Turn) -> Forms {
    let mut items = Vec::from_iter(turn.thinks.then(reasoning));
    items.push(match &turn.says {
        Saying::Text(text) => message(text),
        Saying::Call => call(),
    });

    let begun = json!({
        "id": "resp_1", "object": "response", "created_at": 1, "model": turn.model,
        "status": "in_progress", "error": null, "output": [],
    });
    let usage = json!({
        "input_tokens": turn.input_tokens,
        "input_tokens_details": { "cached_tokens": 0 },
        "output_tokens": OUTPUT_TOKENS,
        "output_tokens_details": { "reasoning_tokens": 0 },
        "total_tokens": turn.input_tokens + OUTPUT_TOKENS,
    });
    let output: Vec<&Value> = items.iter().map(|item| &item.done).collect();
    let whole = with(
        &begun,
        json!({ "status": "completed", "output": output, "usage": usage }),
    );

    let mut events = vec![
        event("created", json!({ "response": begun })),
        event("in_progress", json!({ "response": begun })),
    ];
    for (
        index,
        Item {
            done,
            at_first,
            events: inner,
        },
    ) in items.into_iter().enumerate()
    {
        let added = with(&done, at_first);
        let place = json!({ "output_index": index, "item_id": done["id"] });
        events.push(event(
            "output_item.added",
            json!({ "output_index": index, "item": added }),
        ));
        events.extend(inner.into_iter().map(|event| with(&place, event)));
        events.push(event(
            "output_item.done",
            json!({ "output_index": index, "item": done }),
        ));
    }
    events.push(event("completed", json!({ "response": whole })));
    for (number, event) in events.iter_mut().enumerate() {
        event["sequence_number"] = number.into();
    }
    Forms { whole, events }
}

fn event(kind: &str, fields: Value) -> Value {
    with(&json!({ "type": format!("response.{kind}") }), fields)
}

fn reasoning() -> Item {
    let part = |text| json!({ "type": "summary_text", "text": text });
    let event = |kind, fields| with(&event(kind, fields), json!({ "summary_index": 0 }));
    Item {
        done: json!({
            "id": "rs_1", "type": "reasoning", "summary": [part(THOUGHT)], "encrypted_content": SIGNATURE,
        }),
        at_first: json!({ "summary": [] }),
        events: vec![
            event("reasoning_summary_part.added", json!({ "part": part("") })),
            event("reasoning_summary_text.delta", json!({ "delta": THOUGHT })),
            event("reasoning_summary_text.done", json!({ "text": THOUGHT })),
            event(
                "reasoning_summary_part.done",
                json!({ "part": part(THOUGHT) }),
            ),
        ],
    }
}

fn message(text: &str) -> Item {
    let part = |text| json!({ "type": "output_text", "text": text, "annotations": [] });
    let event = |kind, fields| with(&event(kind, fields), json!({ "content_index": 0 }));
    let [first, second] = halves(text);
    Item {
        done: json!({
            "id": "msg_1", "type": "message", "role": "assistant", "status": "completed", "content": [part(text)],
        }),
        at_first: json!({ "content": [], "status": "in_progress" }),
        events: vec![
            event("content_part.added", json!({ "part": part("") })),
            event(
                "output_text.delta",
                json!({ "delta": first, "logprobs": [] }),
            ),
            event(
                "output_text.delta",
                json!({ "delta": second, "logprobs": [] }),
            ),
            event("output_text.done", json!({ "text": text, "logprobs": [] })),
            event("content_part.done", json!({ "part": part(text) })),
        ],
    }
}

fn call() -> Item {
    let [first, second] = halves(ARGUMENTS);
    Item {
        done: json!({
            "id": "fc_1", "type": "function_call", "status": "completed",
            "call_id": CALL_ID, "name": TOOL, "arguments": ARGUMENTS,
        }),
        at_first: json!({ "arguments": "", "status": "in_progress" }),
        events: vec![
            event("function_call_arguments.delta", json!({ "delta": first })),
            event("function_call_arguments.delta", json!({ "delta": second })),
            event(
                "function_call_arguments.done",
                json!({ "name": TOOL, "arguments": ARGUMENTS }),
            ),
        ],
    }
}
