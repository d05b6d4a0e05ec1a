//! The `smoke` boundary for onboarding code that still runs curl in its sandbox.

use serde::Serialize;

use crate::{
    diagnose::{Fault, rules},
    input::{InputError, ensure, seconds},
    policy::{Policy, Preset},
};

/// The `smoke` policy in the terms of curl, shell and Python.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "codegen", derive(ts_rs::TS))]
pub struct CurlBoundary {
    /// The exit codes that are retried.
    pub transient_exits: Vec<u32>,
    /// The statuses that are retried.
    pub retryable_statuses: Vec<u32>,
    /// The statuses that may carry an answer.
    pub successful_statuses: Vec<u32>,
    /// A Python condition on `http_status_code`.
    pub retryable_python: String,
    /// A Python condition on `http_status_code`.
    pub successful_python: String,
    /// POSIX shell that defines `run_smoke_request`.
    pub script: String,
}

/// Derives the boundary from the preset.
pub fn boundary() -> CurlBoundary {
    let smoke = Policy::preset(Preset::Smoke);
    let exits = |wanted: &dyn Fn(Fault) -> bool| -> Vec<u32> {
        (0..256)
            .filter(|&exit| Fault::of_curl_exit(exit).is_some_and(wanted))
            .collect()
    };
    let statuses = |wanted: &dyn Fn(u16) -> bool| -> Vec<u32> {
        (100..1000)
            .filter(|&status| wanted(status))
            .map(u32::from)
            .collect()
    };
    let python = |run: &[u32]| format!("{} <= http_status_code <= {}", run[0], run[run.len() - 1]);
    let pattern = |exits: &[u32]| {
        exits
            .iter()
            .map(u32::to_string)
            .collect::<Vec<_>>()
            .join(" | ")
    };

    let transient_exits = exits(&|fault| smoke.retries(fault.cause()));
    let retryable_statuses =
        statuses(&|status| rules::by_status(status).is_some_and(|c| smoke.retries(c)));
    let successful_statuses = statuses(&|status| rules::by_status(status).is_none());
    let script = format!(
        r#"run_smoke_request() {{
  smoke_curl_exit=0
  curl -sS --connect-timeout {connect} --max-time "$SMOKE_REQUEST_TIMEOUT_SECONDS" \
    -H 'Content-Type: application/json' -d "@$payload_file" \
    -o "$response_file" -w '%{{http_code}}' --url "$INFERENCE_URL" \
    >"$status_file" 2>/dev/null || smoke_curl_exit=$?
  case "$smoke_curl_exit" in
    0) return 0 ;;
    {timeout}) echo "curl exit $smoke_curl_exit: timed out" >&2 ;;
    *) echo "curl exit $smoke_curl_exit" >&2 ;;
  esac
  case "$smoke_curl_exit" in
    {transient}) return 4 ;;
    *) return 1 ;;
  esac
}}
"#,
        connect = seconds(smoke.connect_timeout_ms),
        timeout = pattern(&exits(&|fault| fault == Fault::Timeout)),
        transient = pattern(&transient_exits),
    );
    CurlBoundary {
        retryable_python: python(&retryable_statuses),
        successful_python: python(&successful_statuses),
        transient_exits,
        retryable_statuses,
        successful_statuses,
        script,
    }
}

/// The sum of the sleeps between `attempts` under `smoke`'s linear backoff, in the unit of `delay`.
pub fn total_backoff(attempts: u32, delay: f64) -> Result<f64, InputError> {
    const LARGEST_EXACT: f64 = (1u64 << 53) as f64;
    ensure(delay >= 0.0, "delaySeconds", "must not be negative")?;
    let steps = u64::from(attempts) * u64::from(attempts.saturating_sub(1)) / 2;
    let total = delay * steps as f64;
    ensure(
        total <= LARGEST_EXACT,
        "attempts",
        "the total overflows; lower attempts or delaySeconds",
    )?;
    Ok(total)
}
