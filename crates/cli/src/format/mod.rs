//! Reports in each output format.

mod junit;
mod prometheus;
pub mod table;
pub mod text;

use policy_core::{READY_MARKER, Report, Verdict, to_json};

use crate::args::Format;

/// A target's result; a signal may have left it without a report.
pub struct Row<'a> {
    pub name: &'a str,
    pub report: Option<&'a Report>,
}

impl Row<'_> {
    fn verdict(&self) -> Option<Verdict> {
        self.report.map(|report| report.verdict)
    }
}

pub fn json_line(value: &impl serde::Serialize) -> String {
    to_json(value) + "\n"
}

pub fn report_line(report: &Report) -> String {
    report.to_json() + "\n"
}

pub fn render(format: Format, rows: &[Row]) -> String {
    match format {
        Format::Text if rows.iter().all(|row| row.verdict() == Some(Verdict::Ready)) => {
            format!("{}{READY_MARKER}\n", table::table(rows))
        }
        Format::Text => table::table(rows),
        Format::Json => rows
            .iter()
            .filter_map(|row| row.report)
            .map(report_line)
            .collect(),
        Format::Junit => junit::document(rows),
        Format::Prometheus => prometheus::metrics(rows),
    }
}
