//! Generators for policies and for what endpoints do, and a driver that plays them.

use policy_core::*;
use proptest::{
    prelude::*,
    test_runner::{RngAlgorithm, TestRng, TestRunner},
};
use serde_json::{Value, json};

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

pub fn read<T: FromJson>(value: &Value) -> T {
    T::from_json(&parse_json(&value.to_string()).unwrap()).unwrap()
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

/// A request's shape, as options.
pub fn shapes() -> impl Strategy<Value = Value> {
    (prop::sample::select(Api::ALL), any::<[bool; 3]>()).prop_map(|(api, [stream, tools, expect_model])| {
        json!({ "url": "localhost", "model": "m", "api": api, "stream": stream, "tools": tools, "expectModel": expect_model })
    })
}

pub fn target(shape: &Value, policy: PolicySpec) -> Target {
    Target::resolve(
        &TargetSpec {
            policy: Some(PolicyInput(policy)),
            ..read(shape)
        },
        &Env::default(),
    )
    .unwrap()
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

/// What an endpoint does with one attempt. It may stop, or go silent, at any step.
#[derive(Clone, Debug)]
pub struct Exchange {
    pub pause_ms: u64,
    pub head: Option<Head>,
    pub chunks: Vec<Vec<u8>>,
    /// A clean end if `None`; `Fault::Timeout` is silence.
    pub fault: Option<Fault>,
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
        weighted(0.7, head),
        bodies(),
        1..400usize,
        weighted(0.4, prop::sample::select(Fault::ALL)),
    )
        .prop_map(|(pause_ms, head, body, size, fault)| Exchange {
            pause_ms,
            head,
            chunks: body.chunks(size).map(Vec::from).collect(),
            fault,
        })
}

/// Drives a probe as a transport would, playing `script` round and round. Gives every attempt, unfolded.
pub fn drive(target: &Target, seed: u32, script: &[Exchange]) -> (Report, Vec<Attempt>) {
    let (mut probe, mut now, mut attempts) = (Probe::new(target, seed), 0, Vec::new());
    let mut script = script.iter().cycle();
    for _ in 0..5_000_000 {
        match probe.poll(now) {
            Step::Finished { report } => return (*report, attempts),
            Step::Sleep { until_ms } | Step::Read { until_ms } => now = until_ms,
            Step::Send { .. } => {
                let exchange = script.next().unwrap();
                // Lets the pause pass, and says whether the attempt outlasts it.
                let pause = |probe: &Probe, now: &mut u64| {
                    let Some(until) = probe.read_until() else {
                        return false;
                    };
                    *now = until.min(*now + exchange.pause_ms);
                    *now < until
                };
                if let Some(head) = exchange.head.as_ref().filter(|_| pause(&probe, &mut now)) {
                    probe.handle_head(now, head.clone());
                    for chunk in &exchange.chunks {
                        if pause(&probe, &mut now) {
                            probe.handle_body(now, chunk);
                        }
                    }
                }
                match exchange.fault {
                    _ if !pause(&probe, &mut now) => {}
                    Some(Fault::Timeout) => {}
                    Some(fault) => probe.handle_fault(now, fault, false),
                    None => probe.handle_end(now),
                }
                if let Some(until) = probe.read_until() {
                    now = until;
                    probe.handle_fault(now, Fault::Timeout, false);
                }
                attempts.push(probe.take_progress().unwrap().attempt);
            }
        }
    }
    panic!("the run does not end");
}
