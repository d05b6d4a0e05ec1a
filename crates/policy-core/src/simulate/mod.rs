//! The real state machine on a virtual clock, against a scripted endpoint.

mod classify;
mod endurance;
mod run;
mod scenario;

pub use classify::{Classification, Reaction, classify, classify_text};
pub use endurance::{Endurance, endurance};
use run::{Playback, Simulator};
pub use scenario::{Body, Reply, Scenario};
use serde::{Deserialize, Serialize};

use crate::{
    diagnose::Audience,
    input::{InputError, ensure},
    policy::{Policy, PolicyInput, Verdict},
    report::Outcome,
};

const MAX_SWEEP_POINTS: usize = 10_000;

/// A line of `inferprobe simulate`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "codegen", derive(schemars::JsonSchema))]
pub struct Simulation {
    /// The policy; by default `smoke`.
    pub policy: Option<PolicyInput>,
    /// What the endpoint does; by default it answers.
    pub scenario: Option<Scenario>,
}

impl Simulation {
    /// See [`simulate`].
    pub fn run(self, audience: Audience) -> Result<Outcome, InputError> {
        let policy = PolicyInput::resolve(self.policy.as_ref())?;
        simulate(&policy, &self.scenario.unwrap_or_default(), audience)
    }
}

/// The report that `policy` would give on `scenario`.
pub fn simulate(
    policy: &Policy,
    scenario: &Scenario,
    audience: Audience,
) -> Result<Outcome, InputError> {
    let steps = scenario.steps.as_deref().unwrap_or_default();
    let check =
        |(index, reply)| Playback::new(reply).map_err(|error| error.at(index).within("steps"));
    let playbacks: Vec<Playback> = steps
        .iter()
        .enumerate()
        .map(check)
        .collect::<Result<_, _>>()?;
    let mut simulator = Simulator::new(policy, scenario, audience)?;
    for (reply, playback) in steps.iter().zip(&playbacks) {
        let last_request = simulator.requests + u64::from(reply.times.unwrap_or(1));
        simulator.play_while(playback, &|simulator| match reply.until_ms {
            Some(until) => simulator.now < until.into(),
            None => simulator.requests < last_request || reply.forever == Some(true),
        })?;
    }
    simulator.heal()
}

/// How a policy fares against an outage of one length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "codegen", derive(ts_rs::TS))]
pub struct Recovery {
    /// How long the endpoint was down.
    pub outage_ms: u32,
    /// The run's outcome.
    pub verdict: Verdict,
    /// The run's length.
    pub elapsed_ms: u64,
    /// From the endpoint's recovery to the verdict `ready`; null for any other.
    pub lag_ms: Option<u64>,
    /// How many requests were tried.
    pub requests: u64,
}

/// Simulates `outage` for each of the ascending lengths. The runs share their start, which is played once.
pub fn sweep(
    policy: &Policy,
    outage: &Reply,
    lengths_ms: &[u32],
) -> Result<Vec<Recovery>, InputError> {
    let lengths_fit = lengths_ms.is_sorted() && lengths_ms.len() <= MAX_SWEEP_POINTS;
    ensure(
        lengths_fit,
        "lengthsMs",
        "expected at most 10000, ascending",
    )?;
    let playback = Playback::new(outage)?;
    let mut simulator = Simulator::new(policy, &Scenario::default(), Audience::Node)?;
    let recover = |&outage_ms: &u32| {
        simulator.play_while(&playback, &|simulator| simulator.now < outage_ms.into())?;
        let report = simulator
            .clone()
            .heal()?
            .into_report()
            .expect("a check ends in a report");
        let lag_ms = report.elapsed_ms.saturating_sub(outage_ms.into());
        Ok(Recovery {
            outage_ms,
            verdict: report.verdict,
            elapsed_ms: report.elapsed_ms,
            lag_ms: (report.verdict == Verdict::Ready).then_some(lag_ms),
            requests: report.request_count(),
        })
    };
    lengths_ms.iter().map(recover).collect()
}
