//! The long prompt of the context check.

use policy_core::Task;
use serde_json::{Value, json};

use crate::{driver::Exchange, pretend::*};

fn is_long(asked: &Asked) -> bool {
    asked.body.to_string().contains(" the and for")
}

/// Checks a server that is healthy but for what it does with the long prompt, and gives those requests.
fn check(
    options: Value,
    mut on_long_prompt: impl FnMut(&Asked) -> Exchange,
) -> (Value, Vec<Asked>) {
    let server = |asked: &Asked| {
        if is_long(asked) {
            on_long_prompt(asked)
        } else {
            good()
        }
    };
    let (report, mut requests) = run(Task::Check, options, server);
    requests.retain(is_long);
    (report, requests)
}

#[test]
fn it_leaves_room_for_the_template_and_the_reply() {
    for tokens in [2000, 50_000] {
        let (_, long) = check(json!({ "model": "m", "minContext": tokens }), |_| good());
        let words = long[0].body.to_string().split(' ').count();
        assert!(
            (tokens - 208..tokens - 200).contains(&words),
            "{words} words"
        );
        assert_eq!(long[0].body["max_tokens"], 16);
    }
}

#[test]
fn only_an_agents_has_a_system_prompt() {
    for (agent, role) in [(true, "system"), (false, "user")] {
        let options = json!({ "model": "m", "minContext": 2000, "agent": agent });
        let (_, long) = check(options, |_| good());
        assert_eq!(long[0].body["messages"][0]["role"], role);
    }
}

#[test]
fn it_is_streamed_only_for_a_server_that_asks_and_then_once() {
    let options = json!({ "model": "m", "agent": true });
    let (report, long) = check(options, |_| refusal(400, "Stream must be set to true"));
    let streamed = Vec::from_iter(long.iter().map(|asked| &asked.body["stream"]));
    assert_eq!(streamed, [false, true]);
    assert_eq!(report["verdict"], "failed");
}
