//! Warnings, as the lines that text output puts on standard error.

use std::collections::BTreeMap;

use policy_core::Warning;

use super::{
    row::Row,
    style::{Style, Tone},
    words::{self, printable, some_of},
};

const TARGETS_NAMED: usize = 3;

/// One line for each warning, however many targets have it.
pub fn lines(rows: &[Row], style: Style) -> String {
    let mut found: BTreeMap<&str, (Warning, Vec<&str>)> = BTreeMap::new();
    for row in rows {
        for &warning in &row.report.warnings {
            let (_, targets) = found.entry(warning.name()).or_insert((warning, Vec::new()));
            targets.extend(row.target.name.as_deref());
        }
    }
    words::lines(
        found
            .values()
            .map(|(warning, targets)| line(*warning, targets, style)),
    )
}

pub fn line(warning: Warning, targets: &[&str], style: Style) -> String {
    let label = style.paint(Tone::Doubtful, "warning:");
    let mut subject = warning.name().to_owned();
    if !targets.is_empty() {
        let names = targets.iter().map(|name| printable(name));
        subject += &format!(" ({})", some_of(names, TARGETS_NAMED));
    }
    format!("{label} {subject}: {}", warning.meaning())
}
