//! The design's invariants, over arbitrary policies and endpoints.

use crate::support::*;
use policy_core::*;
use proptest::prelude::*;

#[test]
fn every_run_holds_the_invariants() {
    let runs = (
        shapes(),
        policies(),
        any::<u32>(),
        prop::collection::vec(exchanges(), 1..6),
    );
    check(3000, runs, |(shape, policy, seed, script)| {
        let target = target(&shape, policy);
        let (report, attempts) = drive(&target, seed, &script);
        let (last, earlier) = attempts.split_last().unwrap();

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
        assert_eq!(last.wait_ms, 0, "a sleep followed the last attempt");
        for attempt in earlier {
            assert_ne!(
                attempt.cause.unwrap().class(),
                Class::Permanent,
                "a permanent cause was retried"
            );
            assert!(
                attempt.wait_ms >= attempt.retry_after_ms.unwrap_or(0),
                "the server's delay was cut short"
            );
            assert!(attempt.cause != Some(Cause::RateLimited) || attempt.retry_after_ms.is_some());
        }
        assert_eq!(report.verdict == Verdict::Ready, last.cause.is_none());
        assert_eq!(report.verdict == Verdict::Ready, report.cause.is_none());
        assert!(
            last.cause.is_some() || matches!(last.http_status, Some(200..300)),
            "a non-2xx passed"
        );

        assert_eq!(report.attempt_count(), attempts.len() as u64);
        assert_eq!(
            report
                .attempts
                .iter()
                .map(|entry| entry.duration_ms + entry.wait_ms)
                .sum::<u64>(),
            report.elapsed_ms
        );
        let line = to_json(&report);
        assert!(
            !line.to_uppercase().contains(&CANARY.to_uppercase()),
            "server text reached the report"
        );
        assert_eq!(sandbox::parse_report(&line), Ok(report));
    });
}

#[test]
fn smoke_resends_a_4xx_only_with_a_changed_request() {
    check(
        1000,
        (shapes(), prop::collection::vec(exchanges(), 1..4)),
        |(shape, script)| {
            let (_, attempts) = drive(&target(&shape, Preset::Smoke.into()), 0, &script);
            for attempt in &attempts[..attempts.len() - 1] {
                let changed = matches!(
                    attempt.decision,
                    Some(Decision::RaiseCap | Decision::SwapTokenField)
                );
                assert!(changed || !matches!(attempt.http_status, Some(300..500)));
            }
        },
    );
}

#[test]
fn the_worst_case_equals_the_budget() {
    let silence = [Exchange {
        pause_ms: 0,
        head: None,
        chunks: Vec::new(),
        fault: Some(Fault::Timeout),
    }];
    check(1000, (shapes(), policies()), |(shape, policy)| {
        let derived = policy.deadline.is_none() && policy.preset == Some(Preset::Smoke);
        let target = target(
            &shape,
            PolicySpec {
                jitter: Some(0.0),
                ..policy
            },
        );
        let (budget, (report, attempts)) = (target.policy.budget(), drive(&target, 0, &silence));
        let (durations, mut waits): (Vec<_>, Vec<_>) = attempts
            .iter()
            .map(|one| (one.duration_ms, one.wait_ms))
            .unzip();
        waits.pop();
        assert!(durations.starts_with(&budget.attempts_ms) && waits.starts_with(&budget.delays_ms));
        assert!(
            report.elapsed_ms + budget.spare_ms == budget.deadline_ms || durations.len() > 10_000
        );
        assert!(!derived || report.elapsed_ms == budget.deadline_ms);
        assert_eq!(budget.parent_timeout_ms, budget.deadline_ms + 30_000);
    });
}

#[test]
fn a_reply_cut_at_any_byte_gives_the_same_report() {
    let once = PolicySpec {
        attempts: Some(Limit(Some(1))),
        ..PolicySpec::default()
    };
    check(
        300,
        (
            shapes(),
            prop_oneof![4 => Just(200), 1 => Just(503u16)],
            bodies(),
        ),
        |(shape, status, body)| {
            let target = target(&shape, once.clone());
            let report = |chunks: Vec<&[u8]>| {
                let (head, chunks) = (
                    Some(Head {
                        status,
                        ..Head::default()
                    }),
                    chunks.into_iter().map(Vec::from).collect(),
                );
                drive(
                    &target,
                    0,
                    &[Exchange {
                        pause_ms: 0,
                        head,
                        chunks,
                        fault: None,
                    }],
                )
                .0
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
            let (mut probe, mut any_2xx) = (Probe::new(&target(&shape, policy), 0), false);
            for (kind, now, exchange) in events {
                match (kind, exchange.head) {
                    (0, Some(head)) => {
                        any_2xx |= (200..300).contains(&head.status);
                        probe.handle_head(now, head);
                    }
                    (1, _) => probe.handle_body(now, &exchange.chunks.concat()),
                    (2, _) => probe.handle_end(now),
                    (3, _) => probe.handle_fault(now, exchange.fault.unwrap_or(Fault::Other), true),
                    _ => drop(probe.poll(now)),
                }
            }
            assert!(any_2xx || probe.report(0).verdict != Verdict::Ready);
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
        let attempts = simulate(&policy, &scenario).unwrap().attempts;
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
                let report = simulate(&policy, &scenario).unwrap();
                assert_eq!(
                    (point.verdict, point.elapsed_ms, point.requests),
                    (report.verdict, report.elapsed_ms, report.attempt_count())
                );
            }
        },
    );
}
