//! Prometheus text, for the node exporter's textfile collector or a Pushgateway.

use std::time::SystemTime;

use policy_core::{Report, Verdict, seconds};

use super::Row;

/// A gauge's name, its help, and a report's further labels and value.
type Gauge = (
    &'static str,
    &'static str,
    fn(&Report) -> Option<(String, String)>,
);

const GAUGES: [Gauge; 4] = [
    (
        "ready",
        "Whether the endpoint gave a real answer.",
        |report| {
            let cause = report.cause.map_or("none", |cause| cause.name());
            let labels = format!(r#",verdict="{}",cause="{cause}""#, report.verdict.name());
            Some((
                labels,
                u8::from(report.verdict == Verdict::Ready).to_string(),
            ))
        },
    ),
    (
        "duration_seconds",
        "The length of the run, with its sleeps.",
        |report| Some((String::new(), seconds(report.elapsed_ms))),
    ),
    ("attempts", "The requests that were tried.", |report| {
        Some((String::new(), report.attempt_count().to_string()))
    }),
    (
        "first_token_seconds",
        "The time to a stream's first token, in the last attempt.",
        |report| {
            Some((
                String::new(),
                seconds(report.attempts.last()?.first_token_ms?),
            ))
        },
    ),
];

fn heading(name: &str, help: &str) -> String {
    format!("# HELP inferprobe_{name} {help}\n# TYPE inferprobe_{name} gauge\n")
}

pub fn metrics(rows: &[Row]) -> String {
    let mut text = String::new();
    for (name, help, sample) in GAUGES {
        let line = |row: &Row| {
            let (labels, value) = sample(row.report?)?;
            let target = row
                .name
                .replace('\\', r"\\")
                .replace('"', r#"\""#)
                .replace('\n', r"\n");
            Some(format!(
                "inferprobe_{name}{{target=\"{target}\"{labels}}} {value}\n"
            ))
        };
        let lines: String = rows.iter().filter_map(line).collect();
        if !lines.is_empty() {
            text += &(heading(name, help) + &lines);
        }
    }
    let now = SystemTime::UNIX_EPOCH
        .elapsed()
        .unwrap_or_default()
        .as_secs();
    let name = "last_run_timestamp_seconds";
    text + &heading(name, "When the run ended.") + &format!("inferprobe_{name} {now}\n")
}
