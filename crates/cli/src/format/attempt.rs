//! A failed attempt as one line.

use policy_core::{Attempt, Decision, Progress};

use super::words::{count, time};

/// The attempts from `first` to `last`, which ended alike. `most` is the policy's limit on them.
pub fn line(first: u32, last: &Progress, most: Option<u32>) -> String {
    let Progress { number, attempt } = last;
    let mut line = if first == *number {
        format!("attempt {number}")
    } else {
        format!("attempts {first}-{number}")
    };
    line.extend(most.map(|most| format!("/{most}")));
    line += ": ";
    line += attempt.cause.map_or("ready", |cause| cause.name());
    line.extend(attempt.reason.map(|reason| format!(" ({})", reason.name())));
    line.extend(attempt.hop.map(|_| " at the proxy"));
    line.extend(attempt.step.map(|step| format!(" in step {}", step.name())));
    if let Some(status) = attempt.http_status {
        let size = count(attempt.response_bytes.into(), "byte");
        line += &format!(", HTTP {status}, {size}");
    }
    if first == *number {
        line.extend(next(attempt));
    }
    line
}

fn next(attempt: &Attempt) -> Option<String> {
    if attempt.decision.and_then(Decision::verdict).is_some() {
        return None;
    }
    Some(match attempt.wait_ms {
        0 => "; next at once".to_owned(),
        ms => format!("; next in {}", time(ms)),
    })
}
