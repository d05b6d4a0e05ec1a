//! Every name that a report may hold, in words.

use serde::Serialize;

use crate::{
    diagnose::{Audience, Cause, Class, Fault, Fix, Notice, Reason, Severity, render, rules},
    input::InputError,
    policy::{Decision, Policy, Preset},
};

names! {
    /// What a preset does about a cause.
    Treatment {
        Retry = "retry": "retries",
        RetryWithDelay = "retry_with_server_delay": "retries if the server names a delay",
        Resend = "resend": "resends at once, changed",
        Stop = "stop": "stops",
    }
}

names! {
    /// Which closed set a name belongs to.
    Kind {
        Cause = "cause": "What happened.",
        Reason = "reason": "A cause, more exactly.",
        Defect = "defect": "A departure from an API that breaks a client.",
        Decision = "decision": "What a policy made of an attempt.",
        Warning = "warning": "Something that leaves the verdict as it is.",
    }
}

/// What a name means.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "codegen", derive(ts_rs::TS))]
pub struct Explanation {
    /// The name; null where an exit code or a status is no failure.
    pub name: Option<&'static str>,
    /// Its set.
    pub kind: Kind,
    /// The cause itself, or the one that a defect gives.
    pub cause: Option<Cause>,
    /// Whether that cause can heal.
    pub class: Option<Class>,
    /// What happened.
    pub meaning: &'static str,
    /// What to change.
    pub fix: Option<Fix>,
    /// The next thing to try.
    pub hint: Option<String>,
    /// What a defect does to a probe.
    pub severity: Option<Severity>,
    /// What `smoke` does about a cause.
    pub smoke: Option<Treatment>,
    /// What `wait` does about a cause.
    pub wait: Option<Treatment>,
}

impl Explanation {
    /// Every name of every kind, in the order of the docs.
    pub fn all(audience: Audience) -> Vec<Self> {
        let causes = Cause::ALL
            .iter()
            .map(|&cause| Self::of_cause(cause, audience));
        let reasons = Reason::all().map(|reason| Self::of_reason(reason, audience));
        let decisions = Decision::ALL
            .iter()
            .map(|one| Self::new(Kind::Decision, one.name(), one.meaning()));
        let warnings = Notice::ALL
            .iter()
            .map(|one| Self::new(Kind::Warning, one.name(), one.meaning()));
        causes
            .chain(reasons)
            .chain(decisions)
            .chain(warnings)
            .collect()
    }

    /// Every name of one kind.
    pub fn of_kind(kind: Kind, audience: Audience) -> Vec<Self> {
        let mut all = Self::all(audience);
        all.retain(|one| one.kind == kind);
        all
    }

    fn new(kind: Kind, name: &'static str, meaning: &'static str) -> Self {
        Self {
            name: Some(name),
            kind,
            cause: None,
            class: None,
            meaning,
            fix: None,
            hint: None,
            severity: None,
            smoke: None,
            wait: None,
        }
    }

    fn of_cause(cause: Cause, audience: Audience) -> Self {
        Self {
            cause: Some(cause),
            class: Some(cause.class()),
            fix: Some(cause.fix()),
            hint: Some(render(cause.advice(), audience)),
            smoke: Some(treatment(Preset::Smoke, cause)),
            wait: Some(treatment(Preset::Wait, cause)),
            ..Self::new(Kind::Cause, cause.name(), cause.meaning())
        }
    }

    fn of_reason(reason: Reason, audience: Audience) -> Self {
        let mut explanation = Self {
            fix: Some(reason.fix()),
            hint: Some(render(reason.advice(), audience)),
            ..Self::new(Kind::Reason, reason.name(), reason.meaning())
        };
        if let Reason::Defect(defect) = reason {
            explanation.kind = Kind::Defect;
            explanation.cause = Some(defect.cause());
            explanation.class = Some(defect.cause().class());
            explanation.severity = Some(defect.severity());
        }
        explanation
    }

    fn of_no_failure() -> Self {
        let meaning = "This is no failure; the endpoint is ready if the body holds an answer.";
        Self {
            name: None,
            ..Self::new(Kind::Cause, "", meaning)
        }
    }
}

fn treatment(preset: Preset, cause: Cause) -> Treatment {
    match Policy::preset(preset).objection(cause.into()) {
        None => Treatment::Retry,
        Some(Decision::NoServerDelay) => Treatment::RetryWithDelay,
        Some(Decision::NoAdjustmentLeft) => Treatment::Resend,
        Some(_) => Treatment::Stop,
    }
}

/// Explains a name, an HTTP status (`429` or `http:429`) or an exit code of curl (`curl:56`).
pub fn explain(subject: &str, audience: Audience) -> Result<Explanation, InputError> {
    let subject = subject.trim().to_ascii_lowercase();
    let refuse = |problem| Err(InputError::new("cause", problem));
    let is_number = subject.starts_with(|c: char| c.is_ascii_digit());
    let (kind, number) = subject
        .split_once([':', ' '])
        .unwrap_or((if is_number { "http" } else { "" }, &subject));
    let cause = match (kind, number.trim().parse::<u16>()) {
        ("curl", Ok(exit @ 0..256)) => Fault::of_curl_exit(exit.into()).map(Fault::cause),
        ("curl", _) => return refuse("a curl exit code is a whole number from 0 to 255"),
        ("http", Ok(status @ 100..600)) => rules::by_status(status),
        ("http", _) => {
            return refuse(
                "an HTTP status is a whole number from 100 to 599; write curl:EXIT for curl's",
            );
        }
        _ => {
            let name = subject.replace(['-', ' '], "_");
            let mut all = Explanation::all(audience).into_iter();
            return match all.find(|explanation| explanation.name == Some(&name)) {
                Some(explanation) => Ok(explanation),
                None => refuse(
                    "expected a cause, reason, defect, decision or warning, a status such as 429, or curl:EXIT",
                ),
            };
        }
    };
    Ok(cause.map_or_else(Explanation::of_no_failure, |cause| {
        Explanation::of_cause(cause, audience)
    }))
}

/// What [`explain`] makes of `text`, and then every other name whose words hold each of its words.
pub fn search(text: &str, audience: Audience) -> Vec<Explanation> {
    let exact = explain(text, audience).ok();
    let text = text.to_ascii_lowercase();
    let matches = |explanation: &Explanation| {
        let parts = [
            explanation.name,
            Some(explanation.meaning),
            explanation.hint.as_deref(),
        ];
        let words = parts
            .map(Option::unwrap_or_default)
            .join(" ")
            .to_ascii_lowercase();
        exact.as_ref() != Some(explanation)
            && text.split_whitespace().all(|word| words.contains(word))
    };
    let others = Explanation::all(audience).into_iter().filter(matches);
    exact.clone().into_iter().chain(others).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_is_in_two_sets() {
        let all = Explanation::all(Audience::Cli);
        let names: std::collections::BTreeSet<_> = all.iter().map(|one| one.name).collect();
        assert_eq!(names.len(), all.len());
    }

    #[test]
    fn a_search_finds_what_explain_does_first() {
        for text in ["429", "HTTP 429", "http:429", "Rate limited"] {
            assert_eq!(
                search(text, Audience::Cli)[0].cause,
                Some(Cause::RateLimited),
                "{text}"
            );
        }
        assert_eq!(search("--jinja", Audience::Cli)[0].kind, Kind::Reason);
    }
}
