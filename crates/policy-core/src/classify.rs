//! One response or curl exit, judged as the first attempt of each preset.

use serde::Serialize;

use crate::{
    Body, Cause, Class, Decision, InputError, MAX_DOCUMENT_BYTES, Policy, Preset, Reply, Scenario,
    Strings, Verdict,
    input::ensure,
    report::hint,
    simulate::{Play, Run},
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "codegen", derive(ts_rs::TS))]
pub struct Classification {
    /// Null for a real answer.
    pub cause: Option<Cause>,
    /// Whether the cause can heal.
    pub class: Option<Class>,
    /// The next thing to try.
    pub hint: Option<&'static str>,
    /// The delay that the server named.
    pub retry_after_ms: Option<u64>,
    /// What `smoke` does.
    pub smoke: Reaction,
    /// What `wait` does.
    pub wait: Reaction,
}

/// Judges `reply` as the answer to the request that `scenario` describes.
pub fn classify(reply: &Reply, scenario: &Scenario) -> Result<Classification, InputError> {
    let failed = reply.fault.is_some() || reply.curl_exit.is_some_and(|exit| exit > 0);
    ensure(
        reply.status.is_some() || failed,
        "status",
        "is required unless a fault or a failed curlExit is given",
    )?;
    let play = Play::new(reply)?;
    let first = |preset| {
        let attempt = Run::new(&Policy::preset(preset), scenario)?.attempt(&play)?;
        let attempt = attempt.expect("a new run always makes an attempt");
        let verdict = attempt.decision.and_then(Decision::verdict);
        Ok::<_, InputError>((
            attempt,
            Reaction {
                decision: attempt.decision,
                verdict,
                wait_ms: attempt.wait_ms,
            },
        ))
    };
    let ((attempt, smoke), (_, wait)) = (first(Preset::Smoke)?, first(Preset::Wait)?);
    let (cause, retry_after_ms) = (attempt.cause, attempt.retry_after_ms);
    let hint = cause.map(|cause| hint(cause, attempt.hop));
    Ok(Classification {
        cause,
        class: cause.map(Cause::class),
        hint,
        retry_after_ms,
        smoke,
        wait,
    })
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
            headers
                .0
                .push((name.trim().to_owned(), value.trim().to_owned()));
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
