//! The summary of a run over many targets.

use std::collections::BTreeSet;

use policy_core::{Verdict, format_ms};
use unicode_width::UnicodeWidthStr;

use super::{
    Row,
    text::{count, printable, warnings},
};

pub fn table(rows: &[Row]) -> String {
    let cells = |row: &Row| match row.report {
        Some(report) => [
            printable(row.name),
            report.verdict.name().to_owned(),
            report.cause.map_or("-", |cause| cause.name()).to_owned(),
            report.attempt_count().to_string(),
            format_ms(report.elapsed_ms),
        ],
        None => [&printable(row.name), "interrupted", "-", "-", "-"].map(str::to_owned),
    };
    let heading = ["TARGET", "VERDICT", "CAUSE", "ATTEMPTS", "TIME"].map(str::to_owned);
    let grid: Vec<[String; 5]> = [heading]
        .into_iter()
        .chain(rows.iter().map(cells))
        .collect();
    let widths = [0, 1, 2, 3, 4].map(|column| {
        grid.iter()
            .map(|cells| cells[column].width())
            .max()
            .unwrap_or(0)
    });
    let padded =
        |(cell, width): (&String, usize)| format!("{cell}{:1$}", "", width + 2 - cell.width());
    let line = |cells: &[String; 5]| {
        cells
            .iter()
            .zip(widths)
            .map(padded)
            .collect::<String>()
            .trim_end()
            .to_owned()
    };

    let mut notes = BTreeSet::new();
    for (name, report) in rows.iter().filter_map(|row| Some((row.name, row.report?))) {
        notes.extend(
            report
                .cause
                .zip(report.hint.as_ref())
                .map(|(cause, hint)| format!("{}: {hint}", cause.name())),
        );
        notes.extend(warnings(report).map(|warning| format!("{warning} ({})", printable(name))));
    }
    let tally = [
        Some(Verdict::Ready),
        Some(Verdict::NotReady),
        Some(Verdict::Failed),
        None,
    ]
    .map(|verdict| {
        let found = rows.iter().filter(|row| row.verdict() == verdict).count();
        (found > 0).then(|| format!("{found} {}", verdict.map_or("interrupted", Verdict::name)))
    });
    let tally = tally.into_iter().flatten().collect::<Vec<_>>().join(", ");
    let summary = format!("{}: {tally}", count(rows.len() as u64, "target"));
    grid.iter()
        .map(line)
        .chain([String::new()])
        .chain(notes)
        .chain([summary])
        .map(|line| line + "\n")
        .collect()
}
