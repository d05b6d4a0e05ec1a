//! Results in words.

use policy_core::{
    Attempt, Budget, Explanation, Progress, READY_MARKER, Report, Verdict, batch::BatchBudget,
    format_ms, openclaw::CONFIG_MARKER, seconds,
};

/// A user's text with nothing in it that a terminal would obey, or that XML cannot hold.
pub fn printable(text: &str) -> String {
    let steers = |c: char| {
        c.is_control()
            || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    text.chars()
        .map(|c| {
            if steers(c) {
                c.escape_default().to_string()
            } else {
                c.to_string()
            }
        })
        .collect()
}

pub fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// One failed attempt or, from `first` on, several with one cause.
pub fn attempt_line(
    first: u32,
    Progress { number, attempt }: &Progress,
    most: Option<u32>,
) -> String {
    let which = if first == *number {
        format!("attempt {number}")
    } else {
        format!("attempts {first}-{number}")
    };
    let most = most.map(|most| format!("/{most}")).unwrap_or_default();
    let hop = if attempt.hop.is_some() {
        " at the proxy"
    } else {
        ""
    };
    let response = |status| {
        format!(
            ", HTTP {status}, {}",
            count(attempt.response_bytes.into(), "byte")
        )
    };
    let next = match attempt.decision.and_then(|decision| decision.verdict()) {
        Some(_) => String::new(),
        None if attempt.wait_ms == 0 => "; next at once".to_owned(),
        None => format!("; next in {}", format_ms(attempt.wait_ms)),
    };
    let cause = attempt.cause.map_or("ready", |cause| cause.name());
    format!(
        "{which}{most}: {cause}{hop}{}{next}",
        attempt.http_status.map(response).unwrap_or_default()
    )
}

pub fn warnings(report: &Report) -> impl Iterator<Item = String> {
    report
        .warnings
        .iter()
        .map(|warning| format!("Warning: {}", warning.meaning()))
}

/// Why a run is not ready: what happened, why it stopped and what to try.
pub fn failure(report: &Report) -> String {
    let telling: Option<&Attempt> = report
        .attempts
        .iter()
        .rfind(|attempt| attempt.cause == report.cause);
    let cause = report.cause.map_or("no answer yet", |cause| cause.name());
    let status = telling
        .and_then(|attempt| attempt.http_status)
        .map(|status| format!(" (HTTP {status})"));
    let hop = if report.hop.is_some() {
        " at the proxy"
    } else {
        ""
    };
    let (attempts, time) = (
        count(report.attempt_count(), "attempt"),
        format_ms(report.elapsed_ms),
    );
    let verdict = report.verdict.name();
    let mut lines = vec![format!(
        "{verdict}: {cause}{hop}{}, after {attempts} in {time}",
        status.unwrap_or_default()
    )];

    lines.extend(report.cause.map(|cause| cause.meaning().to_owned()));
    let asked = report
        .attempts
        .last()
        .and_then(|attempt| attempt.retry_after_ms);
    lines.extend(asked.map(|ms| format!("The server asked for a delay of {}.", format_ms(ms))));
    lines.extend(
        match report.attempts.last().and_then(|attempt| attempt.decision) {
            _ if report.interrupted => Some("The run was interrupted.".to_owned()),
            decision => decision.map(|decision| decision.meaning().to_owned()),
        },
    );
    lines.extend(warnings(report));
    lines.extend(report.hint.iter().map(|hint| format!("Next: {hint}")));
    lines.join("\n") + "\n"
}

pub fn report(report: &Report) -> String {
    let config = if report.config_ok {
        format!("{CONFIG_MARKER}\n")
    } else {
        String::new()
    };
    match report.verdict {
        Verdict::Ready => format!(
            "{config}{READY_MARKER}{}\n",
            if report.pong { " PONG" } else { "" }
        ),
        _ => config + &failure(report),
    }
}

pub fn budget(budget: &Budget) -> String {
    let list = |times: &[u64]| {
        let shown: Vec<String> = times.iter().take(12).map(|&ms| format_ms(ms)).collect();
        match times.len() - shown.len() {
            _ if times.is_empty() => "none".to_owned(),
            0 => shown.join(", "),
            more => format!("{} and {more} more", shown.join(", ")),
        }
    };
    format!(
        "deadline        {}\nparent timeout  {}\nattempts        {}\nsleeps          {}\nworst case      {}\n",
        format_ms(budget.deadline_ms),
        format_ms(budget.parent_timeout_ms),
        list(&budget.attempts_ms),
        list(&budget.delays_ms),
        budget.arithmetic,
    )
}

pub fn batch_budget(budget: &BatchBudget) -> String {
    format!(
        "deadline        {}\nparent timeout  {}\nrounds          {} ({}, {} at once)\nworst case      {} × {} + {} = {} s\n",
        format_ms(budget.deadline_ms),
        format_ms(budget.parent_timeout_ms),
        budget.rounds,
        count(budget.targets, "target"),
        budget.concurrency,
        budget.rounds,
        seconds(budget.longest_deadline_ms),
        seconds(budget.parent_timeout_ms - budget.deadline_ms),
        seconds(budget.parent_timeout_ms),
    )
}

pub fn explanation(explanation: &Explanation) -> String {
    let Explanation {
        cause: Some(cause),
        smoke: Some(smoke),
        wait: Some(wait),
        ..
    } = explanation
    else {
        return format!("{}\n", explanation.meaning);
    };
    format!(
        "{} ({})\n{}\nsmoke {}; wait {}.\nNext: {}\n",
        cause.name(),
        cause.class().name(),
        cause.meaning(),
        smoke.meaning(),
        wait.meaning(),
        cause.hint(),
    )
}
