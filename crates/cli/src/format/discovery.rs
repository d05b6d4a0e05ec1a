//! What `models` and `discover` found, in words.

use policy_core::Report;

use super::{
    report,
    style::Style,
    table::table,
    words::{lines, printable, some_of},
};

const IDS_SHOWN: usize = 10;

/// One id a line, exactly as a request must name it. The core lists none that could steer a terminal.
pub fn ids(report: &Report) -> String {
    lines(report.models.iter().flatten().map(|model| &model.id))
}

/// How each API did, the context window, and the extras that chat refuses.
pub fn findings(report: &Report, style: Style) -> String {
    let window = match report.context_tokens {
        Some(tokens) => format!("Context window: {tokens} tokens"),
        None => "Context window: not declared by the server".to_owned(),
    };
    let features = report.features.as_ref().map(|features| {
        let refused = features.0.iter().filter(|(_, is_taken)| !is_taken);
        let names: Vec<&str> = refused.map(|(feature, _)| feature.name()).collect();
        let list = if names.is_empty() {
            "none".to_owned()
        } else {
            names.join(", ")
        };
        format!("Refused in chat requests: {list}")
    });
    apis(report, style) + &lines([window]) + &lines(features)
}

pub fn failure(report: &Report, style: Style) -> String {
    let nearest = report.suggestions.iter().flatten().collect();
    let listed = report
        .models
        .iter()
        .flatten()
        .map(|model| &model.id)
        .collect();
    let choices = [
        id_line("Nearest models", nearest),
        id_line("Models", listed),
    ];
    apis(report, style) + &report::failure(report, style) + &lines(choices.iter().flatten())
}

/// A table and an empty line, if any API was tried.
fn apis(report: &Report, style: Style) -> String {
    let Some(apis) = report.apis.as_ref().filter(|apis| !apis.0.is_empty()) else {
        return String::new();
    };
    let named = apis.0.iter().map(|(api, report)| (api.name(), report));
    table("API", named, style) + "\n"
}

fn id_line(label: &str, ids: Vec<&String>) -> Option<String> {
    let shown = some_of(ids.iter().map(|id| printable(id)), IDS_SHOWN);
    (!ids.is_empty()).then(|| format!("{label}: {shown}"))
}
