//! One response or curl exit, judged as the first attempt of each preset.

use serde::Serialize;

use super::{
    run::{Playback, Simulator},
    scenario::{Body, Reply, Scenario},
};
use crate::{
    diagnose::{Audience, Cause, Class, Fix, Reason, Warning},
    input::{InputError, Strings, ensure},
    policy::{Decision, Policy, Preset, Verdict},
    reply::MAX_DOCUMENT_BYTES,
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
        retry_after_ms: smoke
            .last_attempt
            .and_then(|attempt| attempt.retry_after_ms),
        smoke: reaction(&smoke),
        wait: reaction(&wait),
        policy: own.as_ref().map(reaction),
    })
}

fn reaction(simulator: &Simulator) -> Reaction {
    let attempt = simulator.last_attempt.unwrap_or_default();
    Reaction {
        decision: attempt.decision,
        verdict: attempt.decision.and_then(Decision::verdict),
        wait_ms: attempt.wait_ms,
    }
}

/// Reads pasted text: a response as `curl -i` prints it, or a curl exit code such as `56` or `curl: (56) ...`.
pub fn parse_pasted(text: &str) -> Result<Reply, InputError> {
    ensure(
        text.len() <= 2 * MAX_DOCUMENT_BYTES,
        "",
        "the text is larger than 2 MiB",
    )?;
    let mut rest = text.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    let mut reply = Reply::default();
    // curl also prints the heads that come before the last: `100 Continue` and a proxy's own.
    while let Some(status) = status_line(rest) {
        let mut headers = Strings::default();
        rest = rest.split_once('\n').map_or("", |(_, after)| after);
        while !rest.is_empty() && !rest.starts_with(['{', '[', '<']) {
            let (line, after) = rest.split_once('\n').unwrap_or((rest, ""));
            rest = after;
            let Some((name, value)) = line.split_once(':') else {
                break;
            };
            headers.insert(name.trim().to_owned(), value.trim().to_owned());
        }
        (reply.status, reply.headers) = (Some(status), Some(headers));
    }
    if reply.status.is_some() {
        reply.body = Some(Body(rest.to_owned()));
        return Ok(reply);
    }
    let words = rest.to_ascii_lowercase();
    let number = words
        .trim_start_matches("curl")
        .trim_start_matches([':', ' ', '('])
        .trim_start_matches("exit");
    let digits = number
        .trim_start()
        .split(|c: char| !c.is_ascii_digit())
        .next()
        .unwrap_or_default();
    match digits.parse::<u16>() {
        Ok(exit @ 1..=255) if exit < 100 || words.starts_with("curl") => {
            reply.curl_exit = Some(exit as u8)
        }
        Ok(status @ 300..600) => reply.status = Some(status),
        _ => {
            return Err(InputError::new(
                "",
                "expected a response that starts like HTTP/1.1 503, or a failed curl exit code",
            ));
        }
    }
    Ok(reply)
}

fn status_line(text: &str) -> Option<u16> {
    let mut words = text.lines().next()?.split_ascii_whitespace();
    words
        .next()?
        .get(..5)
        .filter(|start| start.eq_ignore_ascii_case("http/"))?;
    words.next()?.parse().ok()
}
