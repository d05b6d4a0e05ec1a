//! One response, curl exit or pasted failure, judged as the first attempt of each preset.

use serde::Serialize;

use super::{
    run::{Playback, Simulator},
    scenario::{Body, Reply, Scenario},
};
use crate::{
    diagnose::{Audience, Cause, Class, Fix, Notice, Reason, Warning},
    input::{InputError, Strings, ensure},
    paste::{self, Shape},
    policy::{Decision, Policy, Preset, Verdict},
};

/// What a policy does after an attempt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "codegen", derive(ts_rs::TS))]
pub struct Reaction {
    /// What it decides.
    pub decision: Option<Decision>,
    /// The verdict that ends the run; null if it goes on.
    pub verdict: Option<Verdict>,
    /// The sleep before the next attempt.
    pub wait_ms: u64,
}

/// What a response means.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "codegen", derive(ts_rs::TS))]
pub struct Classification {
    /// Null for a real answer.
    pub cause: Option<Cause>,
    /// The cause, more exactly.
    pub reason: Option<Reason>,
    /// What to change.
    pub fix: Option<Fix>,
    /// Whether the cause can heal.
    pub class: Option<Class>,
    /// The next thing to try.
    pub hint: Option<String>,
    /// What else was noticed.
    pub warnings: Vec<Warning>,
    /// What a pasted text lacks that could change the cause.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "codegen", ts(optional))]
    pub missing: Option<&'static str>,
    /// The delay that the server named.
    pub retry_after_ms: Option<u64>,
    /// What `smoke` does.
    pub smoke: Reaction,
    /// What `wait` does.
    pub wait: Reaction,
    /// What the caller's own policy does, if one was given.
    pub policy: Option<Reaction>,
}

/// Judges `reply` as the answer to the first request that `scenario` describes.
pub fn classify(
    reply: &Reply,
    scenario: &Scenario,
    policy: Option<&Policy>,
    audience: Audience,
) -> Result<Classification, InputError> {
    let has_failed = reply.fault.is_some() || reply.curl_exit.is_some_and(|exit| exit > 0);
    let problem = "is required unless a fault or a failed curlExit is given";
    ensure(reply.status.is_some() || has_failed, "status", problem)?;
    let playback = Playback::new(reply)?;
    let first_attempt = |policy: &Policy| {
        let mut simulator = Simulator::new(policy, scenario, audience)?;
        simulator.play_while(&playback, &|simulator| simulator.requests == 0)?;
        simulator.play_while(&Playback::default(), &|simulator| {
            simulator.last_attempt.is_none()
        })?;
        Ok::<_, InputError>(simulator)
    };
    let smoke = first_attempt(&Policy::preset(Preset::Smoke))?;
    let wait = first_attempt(&Policy::preset(Preset::Wait))?;
    let own = policy.map(first_attempt).transpose()?;
    let report = smoke.outcome().into_report();
    let report = report.ok_or_else(|| InputError::new("task", "a denial has no cause"))?;
    Ok(Classification {
        cause: report.cause,
        reason: report.reason,
        fix: report.fix,
        class: report.cause.map(Cause::class),
        hint: report.hint,
        warnings: report.warnings,
        missing: None,
        retry_after_ms: smoke
            .last_attempt
            .and_then(|attempt| attempt.retry_after_ms),
        smoke: reaction(&smoke),
        wait: reaction(&wait),
        policy: own.as_ref().map(reaction),
    })
}

/// Judges a failure as a person pastes it. What `request` leaves open is taken from the reply.
pub fn classify_text(
    text: &str,
    request: &Scenario,
    policy: Option<&Policy>,
    audience: Audience,
) -> Result<Classification, InputError> {
    let pasted = paste::read(text)?;
    let mut headers = Strings::new();
    headers.extend(pasted.headers);
    let reply = Reply {
        status: pasted.status,
        headers: pasted.status.map(|_| headers),
        body: pasted.status.map(|_| Body(pasted.body)),
        tunnel: Some(pasted.tunnel),
        fault: pasted.fault,
        ..Reply::default()
    };
    let mut found = classify(&reply, &with_shape(request, pasted.shape), policy, audience)?;
    // The paste's prompt is unknown, so no answer is unexpected.
    found
        .warnings
        .retain(|&warning| warning != Notice::UnexpectedAnswer.into());
    found.missing = pasted.missing;
    Ok(found)
}

fn with_shape(request: &Scenario, shape: Shape) -> Scenario {
    let mut scenario = request.clone();
    scenario.api = request.api.or(shape.api);
    scenario.checks.stream.get_or_insert(shape.stream);
    scenario.checks.tools.get_or_insert(shape.tools);
    scenario.any_tool = true;
    if request.checks.expect_model != Some(true) {
        scenario.model = scenario.model.or(shape.model);
    }
    scenario
}

fn reaction(simulator: &Simulator) -> Reaction {
    let attempt = simulator.last_attempt.unwrap_or_default();
    Reaction {
        decision: attempt.decision,
        verdict: attempt.decision.and_then(Decision::verdict),
        wait_ms: attempt.wait_ms,
    }
}
