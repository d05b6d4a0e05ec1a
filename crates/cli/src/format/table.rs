//! A run over many targets in words.

use std::collections::BTreeSet;

use policy_core::{READY_MARKER, Report, Verdict};

use super::{
    grid::{Cell, grid},
    row::Row,
    style::{Style, Tone},
    words::{count, lines, printable, time},
};

const INTERRUPTED: &str = "interrupted";

/// The summary, and then the marker if every target passed.
pub fn text(rows: &[Row], style: Style) -> String {
    let is_ready = |row: &Row| row.report.verdict == Verdict::Ready;
    let passed = !rows.is_empty() && rows.iter().all(is_ready);
    summary(rows, style) + &lines(passed.then_some(READY_MARKER))
}

/// A line for each target, each different hint once, and a tally.
pub fn summary(rows: &[Row], style: Style) -> String {
    let hints: BTreeSet<String> = rows.iter().filter_map(|row| hint(row.report)).collect();
    let named = rows.iter().map(|row| (row.name(), row.report));
    table("TARGET", named, style) + "\n" + &lines(hints) + &lines([tally(rows)])
}

/// A line for each report, which begins with its name.
pub fn table<'a>(
    first_heading: &str,
    named: impl Iterator<Item = (&'a str, &'a Report)>,
    style: Style,
) -> String {
    let headings = [
        first_heading,
        "VERDICT",
        "CAUSE",
        "REASON",
        "FIX",
        "ATTEMPTS",
        "TIME",
    ];
    let mut rows = vec![headings.map(Cell::heading)];
    rows.extend(named.map(|(name, report)| cells(name, report)));
    grid(&rows, style)
}

fn cells(name: &str, report: &Report) -> [Cell; 7] {
    let or_dash = |text: Option<&str>| Cell::plain(text.unwrap_or("-"));
    let began = !report.attempts.is_empty() || report.elapsed_ms > 0;
    [
        Cell::plain(printable(name)),
        Cell::new(Tone::from(report.verdict), standing(report)),
        or_dash(report.cause.map(|cause| cause.name())),
        or_dash(report.reason.map(|reason| reason.name())),
        or_dash(report.fix.map(|fix| fix.name())),
        Cell::plain(report.attempt_count().to_string()),
        or_dash(began.then(|| time(report.elapsed_ms)).as_deref()),
    ]
}

/// The verdict, unless a signal came before one.
fn standing(report: &Report) -> &'static str {
    if report.interrupted {
        INTERRUPTED
    } else {
        report.verdict.name()
    }
}

fn hint(report: &Report) -> Option<String> {
    let mut line = report.cause?.name().to_owned();
    line.extend(report.reason.map(|reason| format!(" ({})", reason.name())));
    Some(format!("{line}: {}", report.hint.as_ref()?))
}

/// `3 targets: 2 ready, 1 failed`.
fn tally(rows: &[Row]) -> String {
    let part = |name: &str| {
        let found = rows
            .iter()
            .filter(|row| standing(row.report) == name)
            .count();
        (found > 0).then(|| format!("{found} {name}"))
    };
    let names = Verdict::ALL.iter().map(|verdict| verdict.name());
    let parts: Vec<String> = names.chain([INTERRUPTED]).filter_map(part).collect();
    format!(
        "{}: {}",
        count(rows.len() as u64, "target"),
        parts.join(", ")
    )
}
