//! The answers of `explain`.

use policy_core::{Classification, Explanation, Reaction};

use super::{
    report::{advice, delay_line, reason_line},
    style::{Style, Tone},
    warnings,
    words::{lines, time},
};

pub fn of_name(explanation: &Explanation, style: Style) -> String {
    let Explanation {
        kind, cause, class, ..
    } = explanation;
    let is_cause = explanation.smoke.is_some();
    let sort = match (cause, class) {
        (_, Some(class)) if is_cause => class.name().to_owned(),
        (Some(cause), _) => format!("{} of {}", kind.name(), cause.name()),
        (None, _) => kind.name().to_owned(),
    };
    let mut said = Vec::new();
    said.extend(explanation.name.map(|name| title(name, &sort, style)));
    said.push(explanation.meaning.to_owned());
    said.extend(
        explanation
            .severity
            .map(|severity| severity.meaning().to_owned()),
    );
    if let (Some(smoke), Some(wait)) = (explanation.smoke, explanation.wait) {
        said.push(treatments(smoke.meaning(), wait.meaning()));
    }
    said.extend(advice(explanation.fix, explanation.hint.as_deref(), style));
    lines(said)
}

pub fn of_paste(found: &Classification, style: Style) -> String {
    let mut said = Vec::new();
    if let Some(cause) = found.cause {
        said.push(title(cause.name(), cause.class().name(), style));
        said.push(cause.meaning().to_owned());
        said.extend(found.reason.map(reason_line));
        said.extend(found.retry_after_ms.and_then(delay_line));
        said.push(treatments(&reaction(&found.smoke), &reaction(&found.wait)));
    } else {
        said.push("This is no failure: the reply holds an answer.".to_owned());
    }
    said.extend(found.missing.map(str::to_owned));
    said.extend(
        found
            .warnings
            .iter()
            .map(|&warning| warnings::line(warning, &[], style)),
    );
    said.extend(advice(found.fix, found.hint.as_deref(), style));
    lines(said)
}

fn title(name: &str, sort: &str, style: Style) -> String {
    format!("{} ({sort})", style.paint(Tone::Heading, name))
}

fn treatments(smoke: &str, wait: &str) -> String {
    format!("smoke {smoke}; wait {wait}.")
}

fn reaction(reaction: &Reaction) -> String {
    match (reaction.verdict, reaction.wait_ms) {
        (Some(verdict), _) => format!("stops as {}", verdict.name()),
        (None, 0) => "retries at once".to_owned(),
        (None, ms) => format!("retries after {}", time(ms)),
    }
}
