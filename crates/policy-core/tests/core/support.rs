//! Generators for policies and for what endpoints do.

use policy_core::*;
use proptest::{
    prelude::*,
    test_runner::{RngAlgorithm, TestRng, TestRunner},
};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::driver::{Exchange, reply};

pub const CANARY: &str = "CANARY7f3a";

/// Runs a property on a fixed seed. `PROPTEST_CASES` raises the number of runs.
pub fn check<S: Strategy>(cases: u32, strategy: S, property: impl Fn(S::Value)) {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |cases| cases.parse().unwrap());
    let config = ProptestConfig {
        cases,
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::XorShift));
    let test = |value| {
        property(value);
        Ok(())
    };
    runner.run(&strategy, test).unwrap();
}

pub fn read<T: DeserializeOwned>(value: &Value) -> T {
    read_json(&value.to_string()).unwrap()
}

/// Valid policies: the ranges keep the largest derived budget under the limit.
pub fn policies() -> impl Strategy<Value = PolicySpec> {
    use prop::{option::of, sample::select};
    let time = |most: u64| of((1..most).prop_map(Millis));
    let limits = (of(1..12u32), time(400_000), time(90_000), of(any::<bool>()));
    let delays = (
        of(select(Backoff::ALL)),
        of((0..9000u64).prop_map(Millis)),
        of(0.0..=1.0),
        1.0..3.0,
    );
    (select(Preset::ALL), limits, delays).prop_map(
        |(preset, limits, (backoff, delay, jitter, factor))| PolicySpec {
            attempts: limits.0.map(|attempts| Limit(Some(attempts))),
            deadline: limits.1.map(|deadline| Limit(Some(deadline))),
            attempt_timeout: limits.2,
            double_timeout: limits.3,
            factor: (backoff == Some(Backoff::Exponential)).then_some(factor),
            backoff,
            delay,
            jitter,
            ..preset.into()
        },
    )
}

/// What a run is asked to do.
#[derive(Clone, Debug)]
pub struct Shape {
    pub task: Task,
    pub options: Value,
}

/// Checks of one request each.
pub fn plain_shapes() -> impl Strategy<Value = Shape> {
    (prop::sample::select(Api::ALL), any::<[bool; 3]>()).prop_map(|(api, [stream, tools, expect_model])| Shape {
        task: Task::Check,
        options: json!({ "model": "m", "api": api, "stream": stream, "tools": tools, "expectModel": expect_model }),
    })
}

/// Runs of several steps. Most tolerate every defect, so that the samples get past the first step.
pub fn flow_shapes() -> impl Strategy<Value = Shape> {
    use prop::{bool::weighted, option, sample::select};
    let task = select(&[Task::Check, Task::Check, Task::Models, Task::Discover][..]);
    let checks = (weighted(0.7), option::of(0..600u32), weighted(0.8));
    (task, option::of(select(Api::ALL)), option::weighted(0.7, Just("m")), checks).prop_map(
        |(task, api, model, (agent, min_context, lenient))| {
            let tolerate = if lenient { Defect::ALL } else { &[] };
            let min_context = min_context.unwrap_or(300);
            let options = json!({ "model": model, "api": api, "agent": agent, "minContext": min_context, "tolerate": tolerate });
            Shape { task, options }
        },
    )
}

pub fn shapes() -> impl Strategy<Value = Shape> {
    prop_oneof![plain_shapes(), flow_shapes()]
}

pub const ORIGIN: &str = "http://localhost:8000";

/// A target whose key and URL both hold the canary.
pub fn target(shape: &Shape, policy: PolicySpec) -> Target {
    let spec = TargetSpec {
        url: Some(format!("{ORIGIN}?key={CANARY}")),
        api_key: Some(CANARY.to_owned()),
        policy: Some(PolicyInput(policy)),
        ..read(&shape.options)
    };
    Target::resolve(shape.task, &spec, &Host::new(Env::new(), Audience::Node)).unwrap()
}

/// Replies of every kind, with the canary wherever a server could put text.
fn samples() -> Vec<String> {
    let events = |events: &[Value], end: &str| -> String {
        let frame = |event: &Value| {
            format!(
                "event: {}{end}data: {event}{end}{end}",
                event["type"].as_str().unwrap_or("message")
            )
        };
        events.iter().map(frame).collect()
    };
    let text = format!("<think>é</think>{CANARY}");
    let error = json!({ "error": { "message": CANARY, "code": 503, "type": CANARY } });
    let call = json!([{ "function": { "name": "get_weather", "arguments": json!({ "city": CANARY }).to_string() } }]);
    let chat = |key: &str, finish| json!({ "model": CANARY, "choices": [{ key: { "content": text, "tool_calls": call }, "finish_reason": finish }] });
    let response = json!({ "model": "m", "output": [{ "type": "message", "content": [{ "type": "output_text", "text": text }] }] });
    let responses = [
        "created",
        "output_item.added",
        "content_part.added",
        "output_text.delta",
        "completed",
    ]
    .map(|kind| json!({ "type": format!("response.{kind}"), "delta": text, "response": response }));
    let messages = [
        "message_start",
        "content_block_start",
        "content_block_delta",
        "message_stop",
    ]
    .map(
        |kind| json!({ "type": kind, "index": 0, "delta": { "type": "text_delta", "text": text } }),
    );
    vec![
        format!("\u{feff}\n {}", chat("message", "stop")),
        response.to_string(),
        json!({ "data": [{ "id": CANARY, "max_model_len": 400 }], "has_more": true }).to_string(),
        json!({ "content": [{ "type": "text", "text": text }] }).to_string(),
        json!({ "choices": [{ "message": { "reasoning": CANARY }, "finish_reason": "length" }] }).to_string(),
        json!({ "error": { "code": "unsupported_parameter", "param": "max_tokens", "message": CANARY } })
            .to_string(),
        error.to_string(),
        format!("<html>{CANARY}</html>"),
        events(&[chat("delta", ""), chat("delta", "stop")], "\r\n") + "data: [DONE]\r\n\r\n: after",
        events(&[chat("delta", "")], "\n") + &format!("error: {error}\n\ndata: [DONE]\n\n"),
        events(&responses, "\n"),
        events(&messages, "\r"),
    ]
}

/// A sample as it is or with some bytes overwritten, or plain noise.
pub fn bodies() -> impl Strategy<Value = Vec<u8>> {
    let sample = prop::sample::select(samples()).prop_map(String::into_bytes);
    let damage = prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4);
    let damaged = (sample.clone(), damage).prop_map(|(mut body, damage)| {
        damage
            .into_iter()
            .for_each(|(at, byte)| *at.get_mut(&mut body) = byte);
        body
    });
    prop_oneof![4 => sample, 2 => damaged, 1 => prop::collection::vec(any::<u8>(), 0..60)]
}

pub fn exchanges() -> impl Strategy<Value = Exchange> {
    use prop::option::weighted;
    let status = prop_oneof![Just(200), Just(400), Just(429), 500..600u16, 100..700u16];
    let delay = prop_oneof![
        (0..300u32).prop_map(|seconds| seconds.to_string()),
        Just(CANARY.to_owned())
    ];
    let head = (status, weighted(0.3, delay), prop::bool::weighted(0.05)).prop_map(
        |(status, delay, tunnel)| {
            let headers = delay
                .map(|delay| ("Retry-After".to_owned(), delay))
                .into_iter();
            Head {
                status,
                headers: headers
                    .chain([("server".to_owned(), CANARY.to_owned())])
                    .collect(),
                tunnel,
                unix_ms: 0,
            }
        },
    );
    let pause = prop_oneof![0..50u64, 0..40_000u64];
    (
        pause,
        weighted(0.85, head),
        bodies(),
        1..400usize,
        weighted(0.25, prop::sample::select(Fault::ALL)),
    )
        .prop_map(|(pause_ms, head, body, size, fault)| Exchange {
            pause_ms,
            head,
            chunks: body.chunks(size).map(Vec::from).collect(),
            fault,
        })
}

/// What an endpoint does with the requests of a run. A flow needs several good replies to get far.
pub fn scripts() -> impl Strategy<Value = Vec<Exchange>> {
    let mostly_good = prop_oneof![2 => (0..3000u64).prop_map(good_exchange), 1 => exchanges()];
    prop_oneof![
        prop::collection::vec(exchanges(), 1..6),
        prop::collection::vec(mostly_good, 1..12),
    ]
}

/// One body that is a list of models and, in every API, both an answer and a call.
pub fn good_exchange(pause_ms: u64) -> Exchange {
    let arguments = json!({ "city": CANARY });
    let function = json!({ "name": "get_weather", "arguments": arguments.to_string() });
    let body = json!({
        "data": [{ "id": "m", "root": CANARY }],
        "choices": [{ "message": { "content": CANARY, "tool_calls": [{ "id": CANARY, "function": function }] } }],
        "output": [
            { "type": "message", "content": CANARY },
            { "type": "function_call", "call_id": CANARY, "name": "get_weather", "arguments": arguments },
        ],
        "content": [{ "text": CANARY }, { "type": "tool_use", "id": CANARY, "name": "get_weather", "input": arguments }],
    });
    Exchange {
        pause_ms,
        ..reply(200, body)
    }
}
