//! One endpoint's report in words.

use policy_core::{
    Fix, READY_MARKER, Reason, Report, StepName, StepResult, Verdict, openclaw::CONFIG_MARKER,
};

use super::{
    grid::{Cell, grid},
    style::{Style, Tone},
    words::{count, lines, time},
};

/// The text of `check` and `wait`. For a pass, a script gets the markers and nothing else.
pub fn text(report: &Report, style: Style) -> String {
    let mut text = String::new();
    if report.config_ok {
        text += &lines([CONFIG_MARKER]);
    }
    if style.terminal {
        text += &steps(report, style);
    }
    if report.verdict != Verdict::Ready {
        return text + &failure(report, style);
    }
    if style.terminal {
        text += &lines([headline(report, style)]);
    }
    let pong = if report.pong { " PONG" } else { "" };
    text + READY_MARKER + pong + "\n"
}

/// Why a run is not ready: what happened, why it stopped and what to try.
pub fn failure(report: &Report, style: Style) -> String {
    let last = report.attempts.last();
    let asked_delay = last.and_then(|attempt| attempt.retry_after_ms);
    let why_it_stopped = if report.interrupted {
        Some("The run was interrupted.")
    } else {
        last.and_then(|attempt| Some(attempt.decision?.meaning()))
    };

    let mut said = vec![headline(report, style)];
    said.extend(report.cause.map(|cause| cause.meaning().to_owned()));
    said.extend(report.reason.map(reason_line));
    said.extend(asked_delay.and_then(delay_line));
    said.extend(why_it_stopped.map(str::to_owned));
    said.extend(advice(report.fix, report.hint.as_deref(), style));
    lines(said)
}

pub fn reason_line(reason: Reason) -> String {
    format!("Reason: {}. {}", reason.name(), reason.meaning())
}

pub fn delay_line(ms: u64) -> Option<String> {
    (ms > 0).then(|| format!("The server asked for a delay of {}.", time(ms)))
}

/// A line for what to change, and one for how.
pub fn advice(fix: Option<Fix>, hint: Option<&str>, style: Style) -> impl Iterator<Item = String> {
    let fix = fix.map(|fix| format!("Fix: {}", fix.name()));
    let next = hint.map(|hint| format!("{} {hint}", style.paint(Tone::Heading, "Next:")));
    fix.into_iter().chain(next)
}

/// `failed: auth_failed (HTTP 401), after 1 attempt in 3 ms`.
fn headline(report: &Report, style: Style) -> String {
    let mut line = style.paint(report.verdict.into(), report.verdict.name());
    if let Some(cause) = report.cause {
        line += &format!(": {}", cause.name());
        line.extend(report.hop.map(|_| " at the proxy"));
        // The deadline may have cut the last attempt short, and the cause is then an earlier one's.
        let mut attempts = report.attempts.iter();
        if let Some(telling) = attempts.rfind(|attempt| attempt.cause == report.cause) {
            line.extend(telling.step.map(|step| format!(" in step {}", step.name())));
            line.extend(
                telling
                    .http_status
                    .map(|status| format!(" (HTTP {status})")),
            );
        }
    }
    if !report.attempts.is_empty() {
        let attempts = count(report.attempt_count(), "attempt");
        line += &format!(", after {attempts} in {}", time(report.elapsed_ms));
    }
    line
}

/// A line for each step. A plain probe has none in its report, and its one answer stands for it.
fn steps(report: &Report, style: Style) -> String {
    let plain = report.attempts.last().map(|attempt| StepResult {
        step: StepName::Answer,
        passed: attempt.cause.is_none(),
        duration_ms: attempt.duration_ms,
        first_token_ms: attempt.first_token_ms,
    });
    let steps = report.steps.as_deref().unwrap_or(plain.as_slice());
    let rows: Vec<_> = steps.iter().map(|step| step_row(step, report)).collect();
    grid(&rows, style)
}

fn step_row(step: &StepResult, report: &Report) -> [Cell; 3] {
    let name = step.step.name();
    let marked = if step.passed {
        Cell::new(Tone::Good, format!("✓ {name}"))
    } else {
        Cell::new(Tone::Bad, format!("✗ {name}"))
    };
    let note = match step.step {
        StepName::Context => report
            .context_tokens
            .map(|tokens| format!("window of {tokens} tokens")),
        _ => step
            .first_token_ms
            .map(|ms| format!("first token {}", time(ms))),
    };
    [
        marked,
        Cell::plain(time(step.duration_ms)),
        Cell::plain(note.unwrap_or_default()),
    ]
}
