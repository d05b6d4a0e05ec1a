//! What an agent's second request hands back of the first reply, and how much of a reply is kept.

use policy_core::Task;
use serde_json::{Value, json};

use crate::{driver::reply, pretend::*};

const RESULT: &str = "17 degrees Celsius and sunny";
const ARGUMENTS: &str = r#"{"city":"Paris"}"#;

/// The body of the request that follows `first_reply`.
fn second_request(api: &str, first_reply: Value) -> Value {
    let options = json!({ "model": "m", "api": api, "agent": true, "minContext": 0 });
    let mut replies = [reply(200, first_reply), good()].into_iter();
    let (report, mut requests) = run(Task::Check, options, |_| replies.next().unwrap());
    assert_eq!(report["verdict"], "ready");
    requests.remove(1).body
}

fn last(count: usize, list: &Value) -> &[Value] {
    let items = list.as_array().unwrap();
    &items[items.len() - count..]
}

#[test]
fn chat_hands_back_the_whole_message_and_answers_each_call() {
    let call =
        |id| json!({ "id": id, "function": { "name": "get_weather", "arguments": ARGUMENTS } });
    let message = json!({ "role": "assistant", "reasoning_content": "Hm.", "tool_calls": [call("a"), call("b")] });
    let sent = second_request("chat", json!({ "choices": [{ "message": message }] }));
    let answer = |id| json!({ "role": "tool", "tool_call_id": id, "content": RESULT });
    assert_eq!(
        last(3, &sent["messages"]),
        [message, answer("a"), answer("b")]
    );
}

#[test]
fn responses_hands_back_every_item() {
    let thought = json!({ "type": "reasoning", "encrypted_content": "e" });
    let call = json!({ "type": "function_call", "call_id": "a", "name": "get_weather", "arguments": ARGUMENTS });
    let sent = second_request("responses", json!({ "output": [thought, call] }));
    let answer = json!({ "type": "function_call_output", "call_id": "a", "output": RESULT });
    assert_eq!(last(3, &sent["input"]), [thought, call, answer]);
}

#[test]
fn messages_hands_back_every_block_but_blank_text() {
    let thought = json!({ "type": "thinking", "thinking": "Hm.", "signature": "s" });
    let text = |text| json!({ "type": "text", "text": text });
    let call = json!({ "type": "tool_use", "id": "a", "name": "get_weather", "input": { "city": "Paris" } });
    let content = json!([thought, text(" \n"), text("Let me see."), call]);
    let sent = second_request("messages", json!({ "content": content }));
    let answer = json!({ "type": "tool_result", "tool_use_id": "a", "content": RESULT });
    let expected = [
        json!({ "role": "assistant", "content": [thought, text("Let me see."), call] }),
        json!({ "role": "user", "content": [answer] }),
    ];
    assert_eq!(last(2, &sent["messages"]), expected);
}

/// Whether a chat stream of these deltas is refused for its size.
fn is_too_large(deltas: impl Iterator<Item = Value>) -> bool {
    let event = |delta| {
        format!(
            "data: {}\n\n",
            json!({ "choices": [{ "index": 0, "delta": delta }] })
        )
    };
    let stream: String = deltas.map(event).collect();
    let options = json!({ "model": "m", "stream": true });
    let (report, _) = run(Task::Check, options, |_| reply(200, &stream));
    report["cause"] == "response_too_large"
}

#[test]
fn a_turn_may_have_1024_calls() {
    let calls = |count| (0..count).map(|index| json!({ "tool_calls": [{ "index": index }] }));
    assert!(!is_too_large(calls(1024)));
    assert!(is_too_large(calls(1025)));
}

#[test]
fn two_mib_of_a_turn_are_kept_in_any_field() {
    let quarter = "a".repeat(1 << 19);
    let text = || std::iter::repeat_n(json!({ "content": quarter }), 4);
    assert!(!is_too_large(text()));
    assert!(is_too_large(text().chain([json!({ "content": "a" })])));

    let signed_call = json!({ "tool_calls": [{ "index": 0, "extra_content": quarter }] });
    assert!(is_too_large(std::iter::repeat_n(signed_call, 4)));
}
