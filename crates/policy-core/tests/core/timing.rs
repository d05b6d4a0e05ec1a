//! Time as a driver reports it: polls that are early or late, and when the pieces of a stream come.

use policy_core::*;
use serde_json::{Value, json};

use crate::{
    driver::{Exchange, reply},
    pretend::*,
};

fn machine(task: Task, mut options: Value) -> Machine {
    options["model"] = "m".into();
    options["policy"] = json!({ "attemptTimeout": "10s", "delay": "5s", "deadline": "60s" });
    Machine::new(&target_with(task, options), 0)
}

/// Polls for a request, and answers it with no delay.
fn answer(machine: &mut Machine, now: u64, exchange: Exchange) {
    assert!(matches!(machine.poll(now), Step::Send { .. }));
    exchange.play(machine, now);
}

fn poll(machine: &mut Machine, now: u64) -> Value {
    json!(machine.poll(now))
}

#[test]
fn an_early_poll_changes_nothing() {
    let mut machine = machine(Task::Check, json!({}));
    assert_eq!(poll(&mut machine, 0)["do"], "send");
    assert_eq!(
        poll(&mut machine, 9999),
        json!({ "do": "read", "untilMs": 10_000 })
    );
    for now in [10_000, 14_999] {
        assert_eq!(
            poll(&mut machine, now),
            json!({ "do": "sleep", "untilMs": 15_000 })
        );
    }
    assert_eq!(poll(&mut machine, 15_000)["do"], "send");
}

#[test]
fn past_the_deadline_only_the_first_attempt_is_made() {
    assert_eq!(
        poll(&mut machine(Task::Check, json!({})), 60_000)["do"],
        "send"
    );

    let mut machine = machine(Task::Check, json!({}));
    answer(&mut machine, 0, reply(503, ""));
    assert_eq!(poll(&mut machine, 60_000)["report"]["verdict"], "not_ready");
}

#[test]
fn a_check_with_no_time_for_its_next_step_does_not_pass() {
    let mut machine = machine(Task::Check, json!({ "agent": true }));
    answer(&mut machine, 0, good());
    let report = &poll(&mut machine, 60_000)["report"];
    assert_eq!(
        [&report["verdict"], &report["cause"]],
        ["not_ready", "timeout"]
    );
    assert_eq!(report["attempts"][0]["durationMs"], 60_000);
}

#[test]
fn a_discovery_with_no_time_left_tells_what_it_knows() {
    for (status, cause) in [(400, "request_rejected"), (404, "timeout")] {
        let mut machine = machine(Task::Discover, json!({}));
        answer(&mut machine, 0, reply(status, ""));
        assert_eq!(poll(&mut machine, 60_000)["report"]["cause"], cause);
    }
}

#[test]
fn a_drivers_warning_is_in_the_report() {
    let mut machine = machine(Task::Check, json!({}));
    machine.warn(Notice::CaSourceUnreadable.into());
    assert_eq!(
        json!(machine.outcome(0))["warnings"],
        json!(["ca_source_unreadable"])
    );
}

#[test]
fn the_first_token_is_the_first_piece_of_anything() {
    let start = json!({ "type": "message_start", "message": { "content": [] } });
    let block =
        |block| json!({ "type": "content_block_start", "index": 0, "content_block": block });
    let details = json!({ "choices": [{ "delta": { "reasoning_details": [{}] } }] });
    let reasoning = |kind: &str| {
        let added = json!({ "type": "response.output_item.added", "output_index": 0, "item": { "type": "message" } });
        let delta = json!({ "type": format!("response.{kind}.delta"), "output_index": 0 });
        [json!({ "type": "response.created" }), added, delta].to_vec()
    };
    let cases = [
        ("chat", vec![details], true),
        ("responses", reasoning("reasoning_text"), true),
        ("responses", reasoning("reasoning_summary_text"), true),
        (
            "messages",
            vec![start.clone(), block(json!({ "type": "thinking" }))],
            true,
        ),
        (
            "messages",
            vec![start.clone(), block(json!({ "type": "text", "text": "P" }))],
            true,
        ),
        (
            "messages",
            vec![start, block(json!({ "type": "text", "text": "" }))],
            false,
        ),
    ];
    for (api, events, has_token) in cases {
        let stream: String = events
            .iter()
            .map(|event| format!("data: {event}\n\n"))
            .collect();
        let mut machine = machine(Task::Check, json!({ "api": api, "stream": true }));
        answer(&mut machine, 0, reply(200, &stream));
        let attempt = machine.take_progress().unwrap().attempt;
        assert_eq!(attempt.first_token_ms.is_some(), has_token, "{stream}");
    }
}

#[test]
fn the_wait_for_a_streams_end_starts_at_its_last_news() {
    let chunk = |delta| {
        format!(
            "data: {}\n\n",
            json!({ "choices": [{ "delta": delta, "finish_reason": "stop" }] })
        )
    };
    let mut machine = machine(Task::Check, json!({ "stream": true }));
    machine.poll(0);
    machine.handle_head(0, reply(200, "").head.unwrap());
    let mut wait_after = |now, text: &str| {
        machine.handle_body(now, text.as_bytes());
        machine.read_until().unwrap()
    };
    let first = wait_after(0, &chunk(json!({ "content": "PO" })));
    assert_eq!(wait_after(100, ": keep-alive\n\n"), first);
    assert_eq!(
        wait_after(200, &chunk(json!({ "content": "NG" }))),
        first + 200
    );
}
