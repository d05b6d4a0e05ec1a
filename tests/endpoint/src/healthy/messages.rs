//! Anthropic Messages.

use serde_json::{Value, json};

use super::{
    Forms, halves,
    turn::{ARGUMENTS, CALL_ID, OUTPUT_TOKENS, SIGNATURE, Saying, THOUGHT, TOOL, Turn},
    with,
};

/// A content block, and how it is streamed.
struct Block {
    done: Value,
    /// The fields that differ when it starts.
    at_first: Value,
    deltas: [Value; 2],
}

pub(super) fn forms(turn: &Turn) -> Forms {
    let (answer, stop) = match &turn.says {
        Saying::Text(said) => (text(said), "end_turn"),
        Saying::Call => (call(), "tool_use"),
    };
    let mut blocks = Vec::from_iter(turn.thinks.then(thinking));
    blocks.push(answer);

    let begun = json!({
        "id": "msg_1", "type": "message", "role": "assistant", "model": turn.model,
        "content": [], "stop_reason": null, "stop_sequence": null,
        "usage": { "input_tokens": turn.input_tokens, "output_tokens": OUTPUT_TOKENS },
    });
    let content: Vec<&Value> = blocks.iter().map(|block| &block.done).collect();
    let whole = with(&begun, json!({ "content": content, "stop_reason": stop }));

    let mut events = vec![json!({ "type": "message_start", "message": begun })];
    for (index, block) in blocks.into_iter().enumerate() {
        let started = with(&block.done, block.at_first);
        events.push(
            json!({ "type": "content_block_start", "index": index, "content_block": started }),
        );
        for delta in block.deltas {
            events.push(json!({ "type": "content_block_delta", "index": index, "delta": delta }));
        }
        events.push(json!({ "type": "content_block_stop", "index": index }));
    }
    events.push(json!({
        "type": "message_delta",
        "delta": { "stop_reason": stop, "stop_sequence": null },
        "usage": { "output_tokens": OUTPUT_TOKENS },
    }));
    events.push(json!({ "type": "message_stop" }));
    Forms { whole, events }
}

fn thinking() -> Block {
    Block {
        done: json!({ "type": "thinking", "thinking": THOUGHT, "signature": SIGNATURE }),
        at_first: json!({ "thinking": "", "signature": "" }),
        deltas: [
            json!({ "type": "thinking_delta", "thinking": THOUGHT }),
            json!({ "type": "signature_delta", "signature": SIGNATURE }),
        ],
    }
}

fn text(text: &str) -> Block {
    Block {
        done: json!({ "type": "text", "text": text }),
        at_first: json!({ "text": "" }),
        deltas: halves(text).map(|piece| json!({ "type": "text_delta", "text": piece })),
    }
}

fn call() -> Block {
    let delta = |piece| json!({ "type": "input_json_delta", "partial_json": piece });
    Block {
        done: json!({ "type": "tool_use", "id": CALL_ID, "name": TOOL, "input": { "city": "Paris" } }),
        at_first: json!({ "input": {} }),
        deltas: halves(ARGUMENTS).map(delta),
    }
}
