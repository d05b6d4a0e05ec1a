//! The report of `denied` in words.

use policy_core::{DenialReport, DenialVerdict};

use super::{
    style::{Style, Tone},
    words::lines,
};

pub fn text(report: &DenialReport, style: Style) -> String {
    let tone = match report.verdict {
        DenialVerdict::Denied => Tone::Good,
        DenialVerdict::Reachable => Tone::Bad,
        DenialVerdict::Unproven => Tone::Doubtful,
    };
    let verdict = style.paint(tone, report.verdict.name());
    let mut headline = format!("{verdict}: {}", report.reason.name());
    headline.extend(report.http_status.map(|status| format!(" (HTTP {status})")));
    let route = match &report.proxy_variable {
        Some(variable) => format!("Route: through the proxy in {variable}"),
        None => "Route: direct".to_owned(),
    };
    lines([&headline, &route, report.reason.meaning()])
}
