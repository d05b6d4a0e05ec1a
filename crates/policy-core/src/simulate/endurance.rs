//! What a policy does against an outage under every seed of its jitter.
//!
//! An earlier attempt never makes a later one start later. So every run lies between two: the one
//! whose sleeps are all as short as jitter can make them, and the one whose sleeps are all whole.

use std::cell::RefCell;

use serde::Serialize;

use super::{
    run::{Playback, Simulator},
    scenario::{Reply, Scenario},
};
use crate::{
    diagnose::Audience,
    input::{InputError, ensure},
    policy::{Jitter, Policy},
};

/// Later than any policy's deadline, and far from overflow.
const NO_DEADLINE_MS: u64 = u64::MAX / 4;

/// Bounds on how a policy fares against an outage, which hold for every seed of its jitter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "codegen", derive(ts_rs::TS))]
pub struct Endurance {
    /// An outage no longer than this ends in `ready`. With no jitter, any longer one does not.
    pub outlasts_ms: u64,
    /// No run makes more requests, however long the outage lasts.
    pub most_requests: u64,
    /// False if the simulation stopped at its limit of requests. Longer outages may then end in
    /// `ready` too, and may take more requests.
    pub complete: bool,
}

/// The bounds of `policy` against `outage`, from runs of at most `max_requests`.
pub fn endurance(
    policy: &Policy,
    outage: &Reply,
    max_requests: u32,
) -> Result<Endurance, InputError> {
    ensure(max_requests > 0, "maxRequests", "must be more than zero")?;
    let playback = Playback::new(outage)?;
    let earliest = Run::play(policy, Jitter::Most, &playback, max_requests.into())?;
    // With no deadline, this one shows how long each of those attempts and its sleep can take.
    let unbounded = Policy {
        deadline_ms: NO_DEADLINE_MS,
        ..policy.clone()
    };
    let latest = Run::play(&unbounded, Jitter::Least, &playback, earliest.requests)?;

    // An outage is outlasted if it is over when the last attempt starts. An attempt can be the last
    // before its turn only by starting so late that the next one would miss the deadline.
    let starts = &earliest.times_ms[..earliest.requests as usize];
    let mut outlasts_ms = starts.last().copied().unwrap_or_default();
    for (&earliest_start, latest_turn) in starts.iter().zip(latest.times_ms.windows(2)) {
        let (latest_start, latest_next) = (latest_turn[0], latest_turn[1]);
        if latest_next >= policy.deadline_ms {
            let too_late = policy
                .deadline_ms
                .saturating_sub(latest_next - latest_start);
            outlasts_ms = outlasts_ms.min(earliest_start.max(too_late));
        }
    }
    Ok(Endurance {
        outlasts_ms,
        most_requests: earliest.requests,
        complete: earliest.is_over,
    })
}

/// A run against an outage that never ends.
struct Run {
    /// When each attempt starts, and then when the next would start or the run is over.
    times_ms: Vec<u64>,
    requests: u64,
    is_over: bool,
}

impl Run {
    fn play(
        policy: &Policy,
        jitter: Jitter,
        outage: &Playback,
        max_requests: u64,
    ) -> Result<Self, InputError> {
        let simulator = Simulator::new(policy, &Scenario::default(), Audience::Node)?;
        let mut simulator = simulator.with_jitter(jitter);
        let times_ms = RefCell::new(Vec::new());
        simulator.play_while(outage, &|simulator| {
            times_ms.borrow_mut().push(simulator.now);
            simulator.requests < max_requests
        })?;
        let decision = simulator.last_attempt.and_then(|attempt| attempt.decision);
        Ok(Self {
            times_ms: times_ms.into_inner(),
            requests: simulator.requests,
            is_over: decision.is_some_and(|decision| decision.verdict().is_some()),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        input::read_json,
        policy::{PolicySpec, Verdict},
        report::Report,
        simulate::simulate,
    };

    const POLICIES: [&str; 6] = [
        r#""preset":"wait","deadline":"12s""#,
        r#""preset":"wait","deadline":"300s","attemptTimeout":"2s","delay":"9s""#,
        r#""attempts":"unlimited","backoff":"constant","delay":"10s","deadline":"110s""#,
        r#""attempts":9,"backoff":"exponential","factor":3,"delay":"1s","deadline":"200s""#,
        r#""attempts":12,"delay":"2s","attemptTimeout":"3s","deadline":"100s""#,
        r#""attempts":4"#,
    ];
    const OUTAGES: [&str; 5] = [
        r#"{"fault":"refused"}"#,
        r#"{"fault":"timeout"}"#,
        r#"{"status":504,"takesMs":2500}"#,
        r#"{"status":503,"headers":{"retry-after":"4"}}"#,
        r#"{"status":401}"#,
    ];

    fn for_each_case(jitter: f64, check: impl Fn(&Policy, &Reply, Endurance)) {
        for fields in POLICIES {
            let text = format!(r#"{{{fields},"jitter":{jitter}}}"#);
            let policy = read_json::<PolicySpec>(&text).unwrap().resolve().unwrap();
            for outage in OUTAGES {
                let outage = read_json(outage).unwrap();
                check(
                    &policy,
                    &outage,
                    endurance(&policy, &outage, 10_000).unwrap(),
                );
            }
        }
    }

    fn run(policy: &Policy, outage: &Reply, length_ms: u64, seed: u32) -> Report {
        let step = Reply {
            until_ms: length_ms.try_into().ok(),
            ..outage.clone()
        };
        let scenario = Scenario {
            steps: Some(vec![step]),
            seed: Some(seed),
            ..Scenario::default()
        };
        let outcome = simulate(policy, &scenario, Audience::Cli).unwrap();
        outcome.into_report().unwrap()
    }

    #[test]
    fn the_bounds_hold_for_every_seed() {
        for jitter in [0.2, 1.0] {
            for_each_case(jitter, |policy, outage, bounds| {
                for seed in 0..40 {
                    let healed = run(policy, outage, bounds.outlasts_ms, seed);
                    assert_eq!(
                        healed.verdict,
                        Verdict::Ready,
                        "{policy:?} {outage:?} {seed}"
                    );
                    let endless = run(policy, outage, policy.deadline_ms, seed);
                    assert!(!bounds.complete || endless.request_count() <= bounds.most_requests);
                }
            });
        }
    }

    #[test]
    fn with_no_jitter_they_are_exact() {
        for_each_case(0.0, |policy, outage, bounds| {
            assert_eq!(
                run(policy, outage, bounds.outlasts_ms, 0).verdict,
                Verdict::Ready
            );
            let too_long = run(policy, outage, bounds.outlasts_ms + 1, 0);
            assert_ne!(too_long.verdict, Verdict::Ready, "{policy:?} {outage:?}");
            assert_eq!(too_long.request_count(), bounds.most_requests);
        });
    }
}
