//! Chat completions.

use serde_json::{Value, json};

use super::{
    Forms, halves,
    turn::{ARGUMENTS, CALL_ID, OUTPUT_TOKENS, SIGNATURE, Saying, THOUGHT, TOOL, Turn},
    with,
};

pub(super) fn forms(turn: &Turn) -> Forms {
    let mut message = json!({ "role": "assistant", "content": null });
    let mut deltas = vec![json!({ "role": "assistant", "content": "" })];
    if turn.thinks {
        message["reasoning_content"] = THOUGHT.into();
        deltas.push(json!({ "reasoning_content": THOUGHT }));
    }
    let finish = match &turn.says {
        Saying::Text(text) => {
            message["content"] = text.as_str().into();
            deltas.extend(halves(text).map(|piece| json!({ "content": piece })));
            "stop"
        }
        Saying::Call => {
            message["tool_calls"] = json!([call(turn, ARGUMENTS)]);
            deltas.push(call_delta(&call(turn, "")));
            for piece in halves(ARGUMENTS) {
                deltas.push(call_delta(&json!({ "function": { "arguments": piece } })));
            }
            "tool_calls"
        }
    };

    let head = json!({ "id": "chatcmpl-1", "created": 1, "model": turn.model });
    let usage = json!({
        "prompt_tokens": turn.input_tokens,
        "completion_tokens": OUTPUT_TOKENS,
        "total_tokens": turn.input_tokens + OUTPUT_TOKENS,
    });
    let chunk = |delta: Value, finish: Option<&str>| {
        let choice = json!({ "index": 0, "delta": delta, "finish_reason": finish });
        with(
            &head,
            json!({ "object": "chat.completion.chunk", "choices": [choice] }),
        )
    };
    let mut events: Vec<Value> = deltas.into_iter().map(|delta| chunk(delta, None)).collect();
    events.push(with(
        &chunk(json!({}), Some(finish)),
        json!({ "usage": usage }),
    ));
    events.push("[DONE]".into());

    let choice = json!({ "index": 0, "message": message, "finish_reason": finish });
    let body = json!({ "object": "chat.completion", "choices": [choice], "usage": usage });
    Forms {
        whole: with(&head, body),
        events,
    }
}

fn call(turn: &Turn, arguments: &str) -> Value {
    let function = json!({ "name": TOOL, "arguments": arguments });
    let mut call = json!({ "id": CALL_ID, "type": "function", "function": function });
    if turn.thinks {
        call["extra_content"] = json!({ "google": { "thought_signature": SIGNATURE } });
    }
    call
}

fn call_delta(piece: &Value) -> Value {
    json!({ "tool_calls": [with(piece, json!({ "index": 0 }))] })
}
