//! What flows send, and runs with no model named: the conformance table can show neither.

use policy_core::*;
use serde_json::{Value, json};

use crate::support::*;

fn reply(status: u16, body: &str) -> Exchange {
    Exchange {
        pause_ms: 0,
        head: Some(Head {
            status,
            ..Head::default()
        }),
        chunks: vec![body.into()],
        fault: None,
    }
}

fn run(task: Task, options: Value, script: &[Exchange]) -> Run {
    let policy = Preset::Smoke.into();
    drive(&target(&Shape { task, options }, policy), 0, script)
}

#[test]
fn with_no_model_named_only_a_missing_list_asks_for_one() {
    let cause = |status, body| {
        let report = run(Task::Check, json!({}), &[reply(status, body)]).report;
        report.cause.unwrap()
    };
    assert_eq!(cause(404, ""), Cause::ModelNotFound);
    assert_eq!(cause(200, "<html>"), Cause::WrongUrl);
    assert_eq!(cause(401, ""), Cause::AuthFailed);
}

#[test]
fn the_long_prompt_grows_with_the_window_that_is_asked_for() {
    for tokens in [2000, 50_000] {
        let options = json!({ "model": "m", "minContext": tokens });
        let requests = run(Task::Check, options, &[good_exchange(0)]).requests;
        let body = requests.last().unwrap().body.as_ref().unwrap();
        let words = body.split(' ').count();
        assert!((tokens - 500..tokens).contains(&words), "{words} words");
    }
}

#[test]
fn discover_tries_every_base_when_the_api_is_not_beside_the_list() {
    let list = reply(200, r#"{"data":[{"id":"m"}]}"#);
    let mut script = vec![reply(404, ""); 50];
    script[2] = list;
    let requests = run(Task::Discover, json!({ "api": "chat" }), &script).requests;
    let bases: Vec<&str> = requests
        .iter()
        .filter_map(|request| request.url.split_once("/chat/completions"))
        .map(|(base, _)| base.trim_start_matches(ORIGIN))
        .collect();
    assert_eq!(bases, ["/api/v1", "/openai/v1", "/v1", ""]);
}
