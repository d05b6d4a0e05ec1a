//! The design's invariants, over arbitrary policies, flows and endpoints.

use std::{cell::RefCell, collections::BTreeSet};

use policy_core::*;
use proptest::prelude::*;

use crate::{driver::*, support::*};

#[test]
fn every_run_holds_the_invariants() {
    let steps_passed = RefCell::new(BTreeSet::new());
    check(
        3000,
        (shapes(), policies(), any::<u32>(), scripts()),
        |(shape, policy, seed, script)| {
            let target = target(&shape, policy);
            let run = drive(&target, seed, &script);
            keeps_to_the_budget(&target, &run);
            retries_only_what_may_heal(&run);
            tells_of_every_request(&shape, &run);
            keeps_secrets(&run);
            let passed = run.report.steps.iter().flatten().filter(|step| step.passed);
            steps_passed
                .borrow_mut()
                .extend(passed.map(|step| step.step));
        },
    );
    // The runs show little unless they get to the later steps.
    assert!(steps_passed.borrow().contains(&StepName::ToolResult));
    assert!(steps_passed.borrow().contains(&StepName::Context));
}

fn keeps_to_the_budget(
    target: &Target,
    Run {
        report, attempts, ..
    }: &Run,
) {
    assert!(
        report.elapsed_ms <= target.policy.deadline_ms(),
        "the run passed its deadline"
    );
    assert!(
        target
            .policy
            .attempts()
            .is_none_or(|most| attempts.len() <= most as usize)
    );
    assert_eq!(
        attempts.last().unwrap().wait_ms,
        0,
        "a sleep followed the last attempt"
    );
    let times = report
        .attempts
        .iter()
        .map(|entry| entry.duration_ms + entry.wait_ms);
    assert_eq!(times.sum::<u64>(), report.elapsed_ms);
}

fn retries_only_what_may_heal(
    Run {
        report, attempts, ..
    }: &Run,
) {
    let (last, earlier) = attempts.split_last().unwrap();
    for attempt in earlier {
        let cause = attempt.cause.unwrap();
        let is_awaited = cause == Cause::ModelNotFound && attempt.reason.is_some();
        assert!(
            cause.class() != Class::Permanent || is_awaited,
            "a permanent cause was retried"
        );
        assert!(
            attempt.wait_ms >= attempt.retry_after_ms.unwrap_or(0),
            "the server's delay was cut short"
        );
        assert!(cause != Cause::RateLimited || attempt.retry_after_ms.is_some());
    }
    assert_eq!(report.verdict == Verdict::Ready, last.cause.is_none());
    assert_eq!(report.verdict == Verdict::Ready, report.cause.is_none());
    assert_eq!(
        report.cause.is_some(),
        report.fix.is_some() && report.hint.is_some()
    );
}

fn tells_of_every_request(
    shape: &Shape,
    Run {
        report,
        attempts,
        requests,
    }: &Run,
) {
    assert_eq!(report.attempt_count(), attempts.len() as u64);
    assert_eq!(report.request_count(), requests.len() as u64);
    if shape.task == Task::Check && shape.options["model"].is_string() {
        assert!(attempts.iter().all(|attempt| attempt.requests <= Some(5)));
    }
    if report.verdict == Verdict::Ready {
        assert!(report.steps.iter().flatten().all(|step| step.passed));
        let status = attempts.last().unwrap().http_status;
        assert!(
            status.is_none_or(|status| (200..300).contains(&status)),
            "a non-2xx passed"
        );
        assert!(status.is_some() || attempts.len() > 1);
    }
}

fn keeps_secrets(
    Run {
        report, requests, ..
    }: &Run,
) {
    for request in requests {
        assert!(
            request.url.starts_with(&format!("{ORIGIN}/")),
            "a request left the origin"
        );
        let with_key = request
            .headers
            .iter()
            .filter(|(_, value)| value.contains(CANARY));
        assert_eq!(with_key.count(), 1);
    }
    // A damaged list may hold an id that differs from the key by a letter's case, and that is no secret.
    let line = to_json(report);
    let without_ids = to_json(&Report {
        models: None,
        model: None,
        suggestions: None,
        ..report.clone()
    });
    assert!(
        !line.contains(CANARY) && !without_ids.to_uppercase().contains("CANARY"),
        "{line}"
    );
    assert_eq!(
        parse_report(&line, Audience::Node)
            .unwrap()
            .into_report()
            .as_ref(),
        Some(report)
    );
}

#[test]
fn smoke_resends_a_4xx_only_with_a_changed_request() {
    check(1000, (shapes(), scripts()), |(shape, script)| {
        let attempts = drive(&target(&shape, Preset::Smoke.into()), 0, &script).attempts;
        for attempt in &attempts[..attempts.len() - 1] {
            let changes = [
                Decision::RaiseCap,
                Decision::SwapTokenField,
                Decision::SwapAuthHeader,
            ];
            let is_changed = changes.contains(&attempt.decision.unwrap());
            assert!(is_changed || !matches!(attempt.http_status, Some(300..500)));
        }
    });
}

#[test]
fn the_worst_case_equals_the_budget() {
    let silence = [Exchange {
        pause_ms: 0,
        head: None,
        chunks: Vec::new(),
        fault: Some(Fault::Timeout),
    }];
    // `discover` gives each request a timeout of its own, and keeps only to the deadline.
    let shapes = shapes().prop_filter("discover", |shape| shape.task != Task::Discover);
    check(1000, (shapes, policies()), |(shape, policy)| {
        let is_derived = policy.deadline.is_none() && policy.preset == Some(Preset::Smoke);
        let target = target(
            &shape,
            PolicySpec {
                jitter: Some(0.0),
                ..policy
            },
        );
        let budget = target.policy.budget();
        let Run {
            report, attempts, ..
        } = drive(&target, 0, &silence);
        let durations: Vec<_> = attempts.iter().map(|attempt| attempt.duration_ms).collect();
        let waits: Vec<_> = attempts.iter().map(|attempt| attempt.wait_ms).collect();
        assert!(durations.starts_with(&budget.attempts_ms));
        assert!(waits[..waits.len() - 1].starts_with(&budget.delays_ms));
        assert!(
            report.elapsed_ms + budget.spare_ms == budget.deadline_ms || durations.len() > 10_000
        );
        assert!(!is_derived || report.elapsed_ms == budget.deadline_ms);
        assert_eq!(budget.parent_timeout_ms, budget.deadline_ms + 30_000);
    });
}

#[test]
fn a_reply_cut_at_any_byte_gives_the_same_report() {
    let once = PolicySpec {
        attempts: Some(Limit(Some(1))),
        ..PolicySpec::default()
    };
    let statuses = prop_oneof![4 => Just(200), 1 => Just(503u16)];
    check(
        100,
        (plain_shapes(), statuses, bodies()),
        |(shape, status, body)| {
            let target = target(&shape, once.clone());
            let report = |chunks: Vec<&[u8]>| {
                let exchange = Exchange {
                    pause_ms: 0,
                    head: Some(Head {
                        status,
                        ..Head::default()
                    }),
                    chunks: chunks.into_iter().map(Vec::from).collect(),
                    fault: None,
                };
                drive(&target, 0, &[exchange]).report
            };
            let whole = report(vec![&body]);
            assert_eq!(report(body.chunks(1).collect()), whole);
            for at in 0..body.len() {
                assert_eq!(report(vec![&body[..at], &body[at..]]), whole, "cut at {at}");
            }
        },
    );
}

#[test]
fn events_in_any_order_never_panic_or_pass_without_a_2xx() {
    let events = prop::collection::vec((0..5u8, 0..70_000u64, exchanges()), 0..12);
    check(
        1000,
        (shapes(), policies(), events),
        |(shape, policy, events)| {
            let mut machine = Machine::new(&target(&shape, policy), 0);
            let mut saw_2xx = false;
            for (kind, now, exchange) in events {
                match (kind, exchange.head) {
                    (0, Some(head)) => {
                        saw_2xx |= (200..300).contains(&head.status);
                        machine.handle_head(now, head);
                    }
                    (1, _) => machine.handle_body(now, &exchange.chunks.concat()),
                    (2, _) => machine.handle_end(now),
                    (3, _) => machine.handle_fault(
                        now,
                        Failure::at_proxy(exchange.fault.unwrap_or(Fault::Other)),
                    ),
                    _ => drop(machine.poll(now)),
                }
            }
            assert!(saw_2xx || machine.outcome(0).exit_code() != 0);
        },
    );
}

#[test]
fn jitter_shortens_a_sleep_by_up_to_its_share_and_spreads_evenly() {
    let policy = read::<PolicySpec>(
        &serde_json::json!({ "delay": 10, "jitter": 0.5, "backoff": "constant" }),
    )
    .resolve()
    .unwrap();
    let mut fifths = [[0; 5]; 2];
    for seed in 0..1000 {
        let scenario = read(
            &serde_json::json!({ "seed": seed, "steps": [{ "status": 503, "forever": true }] }),
        );
        let attempts = simulate(&policy, &scenario, Audience::Node)
            .unwrap()
            .into_report()
            .unwrap()
            .attempts;
        let fifth = |attempt: usize| (10_000 - attempts[attempt].wait_ms as usize) / 1000;
        fifths[0][fifth(0)] += 1;
        fifths[1][(5 + fifth(1) - fifth(0)) % 5] += 1;
    }
    assert!(
        fifths
            .as_flattened()
            .iter()
            .all(|count| (150..250).contains(count)),
        "{fifths:?}"
    );
}

#[test]
fn a_sweep_agrees_with_separate_simulations() {
    check(
        100,
        (policies(), prop::collection::vec(0..20_000u32, 1..5)),
        |(policy, mut lengths)| {
            lengths.sort();
            let policy = policy.resolve().unwrap();
            for point in sweep(
                &policy,
                &read(&serde_json::json!({ "curlExit": 7 })),
                &lengths,
            )
            .unwrap()
            {
                let scenario = read(
                    &serde_json::json!({ "steps": [{ "curlExit": 7, "untilMs": point.outage_ms }] }),
                );
                let report = simulate(&policy, &scenario, Audience::Node)
                    .unwrap()
                    .into_report()
                    .unwrap();
                assert_eq!(
                    (point.verdict, point.elapsed_ms, point.requests),
                    (report.verdict, report.elapsed_ms, report.attempt_count())
                );
            }
        },
    );
}
