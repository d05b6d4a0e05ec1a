//! Where `discover` looks, and in which header it puts the key.

use policy_core::Task;
use serde_json::{Value, json};

use crate::{
    driver::{Exchange, reply},
    pretend::*,
    support::ORIGIN,
};

const KEY_HEADERS: [&str; 3] = ["authorization", "x-api-key", "api-key"];

fn discover(mut options: Value, server: impl FnMut(&Asked) -> Exchange) -> (Value, Vec<Asked>) {
    options["minContext"] = 0.into();
    run(Task::Discover, options, server)
}

fn key_header(asked: &Asked) -> &'static str {
    KEY_HEADERS
        .into_iter()
        .find(|name| asked.has_header(name))
        .unwrap()
}

fn is_for_chat(asked: &Asked) -> bool {
    asked.path.ends_with("/chat/completions")
}

#[test]
fn it_tries_every_base_when_the_api_is_not_beside_the_list() {
    let server = |asked: &Asked| match asked.path.as_str() {
        "/api/v1/models" => list_of(&["m"]),
        _ => reply(404, ""),
    };
    let (_, mut requests) = discover(json!({ "api": "chat" }), server);
    requests.retain(is_for_chat);
    let bases = ["/api/v1", "/openai/v1", "/v1", ""];
    assert_eq!(
        paths(&requests),
        bases.map(|base| format!("{base}/chat/completions"))
    );
}

#[test]
fn it_moves_on_from_a_base_that_serves_something_else() {
    for elsewhere in [
        reply(404, ""),
        reply(200, ""),
        reply(200, "{}"),
        reply(302, ""),
    ] {
        let server = |asked: &Asked| match asked.path.starts_with("/openai/v1/") {
            true => good(),
            false => elsewhere.clone(),
        };
        let (report, _) = discover(json!({ "model": "m" }), server);
        assert_eq!(report["baseUrl"], format!("{ORIGIN}/openai/v1"));
    }
}

#[test]
fn it_moves_on_from_a_base_that_rejects_the_request_for_a_list() {
    let server = |asked: &Asked| match asked.path.starts_with("/api/v1/") {
        true => good(),
        false => reply(400, ""),
    };
    let (report, _) = discover(json!({}), server);
    assert_eq!(report["baseUrl"], format!("{ORIGIN}/api/v1"));
}

#[test]
fn suggestions_come_from_the_base_at_which_an_api_answered() {
    let server = |asked: &Asked| match asked.path.as_str() {
        "/v1/models" => list_of(&["qwen3"]),
        "/gateway/v1/models" => list_of(&["qwen2"]),
        "/gateway/v1/messages" => refusal(404, "model not found"),
        _ => reply(404, ""),
    };
    let options = json!({ "url": format!("{ORIGIN}/gateway"), "model": "qwen" });
    assert_eq!(discover(options, server).0["suggestions"], json!(["qwen2"]));
}

#[test]
fn a_header_that_an_api_took_is_the_first_for_the_next() {
    let server = |asked: &Asked| match (is_for_chat(asked), key_header(asked)) {
        (true, "x-api-key") => good(),
        _ => reply(401, ""),
    };
    let (report, mut requests) = discover(json!({ "model": "m" }), server);
    assert_eq!(
        [&report["verdict"], &report["auth"]],
        ["ready", "x-api-key"]
    );
    assert_eq!(report["apis"]["messages"]["cause"], "auth_failed");
    requests.retain(|asked| !is_for_chat(asked));
    let each_api = ["x-api-key", "api-key", "authorization"];
    assert_eq!(
        Vec::from_iter(requests.iter().map(key_header)),
        each_api.repeat(2)
    );
}

#[test]
fn a_list_proves_the_key_only_if_another_header_was_refused() {
    for (list_is_open, apis_asked) in [(true, 1), (false, 3)] {
        let server = |asked: &Asked| match asked.is_for_list() {
            true if list_is_open || key_header(asked) == "api-key" => good(),
            _ => reply(401, ""),
        };
        let (report, _) = discover(json!({}), server);
        assert_eq!(report["cause"], "auth_failed");
        assert_eq!(report["apis"].as_object().unwrap().len(), apis_asked);
    }
}

#[test]
fn only_a_list_that_gets_anthropics_key_header_gets_its_version() {
    let (_, requests) = discover(json!({}), |_| reply(401, ""));
    let has_version = requests
        .iter()
        .map(|asked| asked.has_header("anthropic-version"));
    assert_eq!(Vec::from_iter(has_version), [false, true, false]);
}

#[test]
fn a_500_is_a_refusal_only_of_a_key_that_was_moved() {
    let headers_sent = |usual: u16, other: u16| {
        let server = |asked: &Asked| match key_header(asked) {
            "authorization" => reply(usual, ""),
            _ => reply(other, ""),
        };
        let (_, requests) = discover(json!({ "policy": { "attempts": 1 } }), server);
        requests.len()
    };
    assert_eq!(headers_sent(401, 500), 3);
    assert_eq!(headers_sent(401, 503), 2);
    assert_eq!(headers_sent(500, 500), 1);
}

#[test]
fn it_first_asks_for_every_feature_at_once() {
    let (_, requests) = discover(json!({ "model": "m", "api": "chat" }), |_| good());
    let body = &requests.last().unwrap().body;
    let expected = [
        ("/messages/0/role", json!("developer")),
        ("/store", json!(false)),
        ("/stream_options/include_usage", json!(true)),
        ("/max_completion_tokens", json!(512)),
        ("/tools/0/function/strict", json!(true)),
        ("/parallel_tool_calls", json!(true)),
        ("/reasoning_effort", json!("low")),
    ];
    for (field, value) in expected {
        assert_eq!(body.pointer(field), Some(&value), "{field}");
    }
    assert_eq!(body.get("max_tokens"), None);
}
