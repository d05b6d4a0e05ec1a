//! Prometheus text, for the node exporter's textfile collector or a Pushgateway.
//!
//! A series whose labels change is a new one, which restarts an alert's `for`. So whatever changes
//! from run to run is a label only of an `_info` gauge.

use std::time::SystemTime;

use policy_core::{Verdict, seconds};

use super::row::Row;

struct Gauge {
    name: &'static str,
    help: &'static str,
    /// None where the target has no such value.
    sample: fn(&Row) -> Option<Sample>,
}

struct Sample {
    /// Those beside `target`, each with a comma before it.
    labels: String,
    value: String,
}

const GAUGES: &[Gauge] = &[
    Gauge {
        name: "ready",
        help: "Whether the endpoint gave a real answer.",
        sample: |row| number(u8::from(row.report.verdict == Verdict::Ready)),
    },
    Gauge {
        name: "result_info",
        help: "The verdict, and why it is not ready.",
        sample: result_info,
    },
    Gauge {
        name: "target_info",
        help: "The model that was asked, and the API.",
        sample: target_info,
    },
    Gauge {
        name: "attempts",
        help: "The attempts that were made.",
        sample: |row| number(row.report.attempt_count()),
    },
    Gauge {
        name: "duration_seconds",
        help: "The length of the run, with its sleeps.",
        sample: |row| number(seconds(row.report.elapsed_ms)),
    },
    Gauge {
        name: "last_attempt_duration_seconds",
        help: "The length of the last attempt; of alike ones past the tenth, their mean.",
        sample: last_attempt_duration,
    },
    Gauge {
        name: "first_token_seconds",
        help: "The time to a stream's first token, in the last attempt.",
        sample: |row| number(seconds(row.report.attempts.last()?.first_token_ms?)),
    },
    Gauge {
        name: "context_tokens",
        help: "The context window.",
        sample: |row| number(row.report.context_tokens?),
    },
];

pub fn metrics(rows: &[Row]) -> String {
    let mut text = String::new();
    for gauge in GAUGES {
        let series: String = rows.iter().filter_map(|row| series(gauge, row)).collect();
        if !series.is_empty() {
            text += &heading(gauge.name, gauge.help);
            text += &series;
        }
    }
    let name = "last_run_timestamp_seconds";
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    text += &heading(name, "When the run ended.");
    text + &format!("inferprobe_{name} {}\n", now.as_secs())
}

fn heading(name: &str, help: &str) -> String {
    format!("# HELP inferprobe_{name} {help}\n# TYPE inferprobe_{name} gauge\n")
}

fn series(gauge: &Gauge, row: &Row) -> Option<String> {
    let Sample { labels, value } = (gauge.sample)(row)?;
    let target = label("target", row.name());
    Some(format!(
        "inferprobe_{}{{{target}{labels}}} {value}\n",
        gauge.name
    ))
}

fn label(name: &str, value: &str) -> String {
    let escaped = value
        .replace('\\', r"\\")
        .replace('"', r#"\""#)
        .replace('\n', r"\n");
    format!("{name}=\"{escaped}\"")
}

fn number(value: impl ToString) -> Option<Sample> {
    Some(Sample {
        labels: String::new(),
        value: value.to_string(),
    })
}

fn info(labels: &[String]) -> Option<Sample> {
    Some(Sample {
        labels: format!(",{}", labels.join(",")),
        value: "1".to_owned(),
    })
}

fn result_info(Row { report, .. }: &Row) -> Option<Sample> {
    let without_cause = if report.interrupted {
        "interrupted"
    } else {
        "none"
    };
    info(&[
        label("verdict", report.verdict.name()),
        label(
            "cause",
            report.cause.map_or(without_cause, |cause| cause.name()),
        ),
        label(
            "reason",
            report.reason.map_or("none", |reason| reason.name()),
        ),
        label("fix", report.fix.map_or("none", |fix| fix.name())),
    ])
}

fn target_info(Row { target, report }: &Row) -> Option<Sample> {
    let model = report.model.as_deref().or(target.model());
    let api = report.api.unwrap_or(target.api());
    info(&[
        label("model", model.unwrap_or_default()),
        label("api", api.name()),
    ])
}

fn last_attempt_duration(row: &Row) -> Option<Sample> {
    let last = row.report.attempts.last()?;
    number(seconds(
        last.duration_ms / u64::from(last.count.unwrap_or(1)),
    ))
}
