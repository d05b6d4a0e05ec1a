//! The probe state machine on a virtual clock, against a scripted endpoint.

use serde::Serialize;

use crate::{
    Api, Ask, Attempt, Fault, Head, InputError, Policy, PolicyInput, Probe, Reply, Report,
    Scenario, Step, Verdict, curl,
    input::{at_index, ensure, from_object},
    reply::Finding,
};

/// Bounds on the work of one simulation, whatever its policy allows.
const MAX_ATTEMPTS: u64 = 200_000;
const MAX_BYTES: usize = 256 << 20;

/// A line of `inferprobe simulate`.
#[derive(Clone, Debug, Default)]
#[cfg_attr(
    feature = "codegen",
    derive(schemars::JsonSchema),
    serde(deny_unknown_fields)
)]
pub struct Simulation {
    /// The policy; by default `smoke`.
    pub policy: Option<PolicyInput>,
    /// What the endpoint does; by default it answers.
    pub scenario: Option<Scenario>,
}

from_object!(strict Simulation { policy, scenario });

impl Simulation {
    /// See [`simulate`].
    pub fn run(self) -> Result<Report, InputError> {
        simulate(
            &PolicyInput::resolve(self.policy.as_ref())?,
            &self.scenario.unwrap_or_default(),
        )
    }
}

/// A checked [`Reply`], ready to be played many times.
#[derive(Default)]
pub(crate) struct Play {
    head: Option<Head>,
    body: String,
    fault: Option<Fault>,
    tunnel: bool,
    takes_ms: u64,
}

impl Play {
    pub(crate) fn new(reply: &Reply) -> Result<Self, InputError> {
        let lasting = [
            reply.times.is_some(),
            reply.until_ms.is_some(),
            reply.forever == Some(true),
        ];
        let has_content = reply.body.is_some() || reply.headers.is_some();
        ensure(
            reply
                .status
                .is_none_or(|status| (100..1000).contains(&status)),
            "status",
            "expected 100 to 999",
        )?;
        ensure(
            reply.status.is_some() || !has_content,
            "status",
            "is required with a body or headers",
        )?;
        ensure(
            reply.fault.is_none() || reply.curl_exit.is_none(),
            "curlExit",
            "cannot stand beside fault",
        )?;
        ensure(
            lasting.iter().filter(|&&set| set).count() <= 1,
            "times",
            "give one of times, untilMs and forever",
        )?;
        let tunnel = reply.tunnel == Some(true);
        let headers = reply.headers.clone().unwrap_or_default().0;
        Ok(Self {
            head: reply.status.map(|status| Head {
                status,
                headers,
                tunnel,
                unix_ms: 0,
            }),
            body: reply.body.clone().unwrap_or_default().0,
            fault: reply.fault.or_else(|| curl::fault(reply.curl_exit?.into())),
            tunnel,
            takes_ms: reply.takes_ms.unwrap_or(0).into(),
        })
    }
}

/// A machine with its virtual clock.
#[derive(Clone)]
pub(crate) struct Run {
    probe: Probe,
    now: u64,
    attempts: u64,
    bytes: usize,
}

impl Run {
    pub(crate) fn new(policy: &Policy, scenario: &Scenario) -> Result<Self, InputError> {
        let checks = [scenario.stream, scenario.tools, scenario.expect_model];
        let ask = Ask::new(
            scenario.api.unwrap_or(Api::Chat),
            scenario.model.as_deref().unwrap_or("m"),
            checks,
        )?;
        let seed = scenario.seed.unwrap_or(0);
        Ok(Self {
            probe: Probe::from_parts(ask, policy.clone(), false, seed),
            now: 0,
            attempts: 0,
            bytes: 0,
        })
    }

    /// Plays `play` for each attempt until the run ends or `lasts` says no.
    fn play(&mut self, play: &Play, lasts: &dyn Fn(&Self) -> bool) -> Result<(), InputError> {
        while lasts(self) && self.attempt(play)?.is_some() {}
        Ok(())
    }

    /// Makes the next attempt, if the run has one, and lets the sleep after it pass.
    pub(crate) fn attempt(&mut self, play: &Play) -> Result<Option<Attempt>, InputError> {
        let Step::Send { until_ms } = self.probe.poll(self.now) else {
            return Ok(None);
        };
        self.attempts += 1;
        let headers = play.head.iter().flat_map(|head| &head.headers);
        self.bytes += play.body.len()
            + headers
                .map(|(name, value)| name.len() + value.len())
                .sum::<usize>();
        let modest = self.attempts <= MAX_ATTEMPTS && self.bytes <= MAX_BYTES;
        ensure(
            modest,
            "policy",
            "the run passes 200000 attempts or 256 MiB; raise the delay",
        )?;
        self.exchange(play, until_ms);
        let attempt = self.probe.take_progress().map(|progress| progress.attempt);
        self.now += attempt.map_or(0, |attempt| attempt.wait_ms);
        Ok(attempt)
    }

    /// Plays one attempt to its judgement.
    fn exchange(&mut self, play: &Play, until_ms: u64) {
        self.now = until_ms.min(self.now + play.takes_ms);
        if self.now < until_ms {
            if let Some(head) = &play.head {
                self.probe.handle_head(self.now, head.clone());
                self.probe.handle_body(self.now, play.body.as_bytes());
            }
            match (play.fault, &play.head) {
                (Some(Fault::Timeout), _) => {}
                (Some(fault), _) => self.probe.handle_fault(self.now, fault, play.tunnel),
                (None, Some(_)) => self.probe.handle_end(self.now),
                (None, None) => self.probe.settle(
                    self.now,
                    Finding {
                        status: Some(200),
                        ..Finding::default()
                    },
                ),
            }
        }
        if let Some(until_ms) = self.probe.read_until() {
            self.now = until_ms;
            self.probe.handle_fault(self.now, Fault::Timeout, false);
        }
    }

    /// Lets the endpoint answer from here on.
    fn heal(mut self) -> Result<Report, InputError> {
        self.attempt(&Play::default())?;
        Ok(self.probe.report(self.now))
    }
}

/// The report that `policy` would give on `scenario`.
pub fn simulate(policy: &Policy, scenario: &Scenario) -> Result<Report, InputError> {
    let steps = scenario.steps.as_deref().unwrap_or_default();
    let check =
        |(index, reply)| Play::new(reply).map_err(|error| at_index(error, index).within("steps"));
    let plays = steps
        .iter()
        .enumerate()
        .map(check)
        .collect::<Result<Vec<_>, _>>()?;
    let mut run = Run::new(policy, scenario)?;
    for (reply, play) in steps.iter().zip(&plays) {
        let last = run.attempts + u64::from(reply.times.unwrap_or(1));
        let lasts = |run: &Run| match reply.until_ms {
            Some(until) => run.now < until.into(),
            None => run.attempts < last || reply.forever == Some(true),
        };
        run.play(play, &lasts)?;
    }
    run.heal()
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
    ensure(
        lengths_ms.is_sorted() && lengths_ms.len() <= 10_000,
        "lengthsMs",
        "expected at most 10000, ascending",
    )?;
    let play = Play::new(outage)?;
    let mut run = Run::new(policy, &Scenario::default())?;
    let recover = |&outage_ms: &u32| {
        run.play(&play, &|run| run.now < outage_ms.into())?;
        let report = run.clone().heal()?;
        let Report {
            verdict,
            elapsed_ms,
            ..
        } = report;
        let lag_ms =
            (verdict == Verdict::Ready).then(|| elapsed_ms.saturating_sub(outage_ms.into()));
        Ok(Recovery {
            outage_ms,
            verdict,
            elapsed_ms,
            lag_ms,
            requests: report.attempt_count(),
        })
    };
    lengths_ms.iter().map(recover).collect()
}
