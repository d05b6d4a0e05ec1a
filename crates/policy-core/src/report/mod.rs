//! Reports: numbers, closed sets of names and fixed hints. Model ids are the only server text in them.

mod attempt;
mod by_name;
mod denial;
mod model;
mod stored;

#[cfg(feature = "codegen")]
use std::collections::BTreeMap;
use std::ops::Not;

pub(crate) use attempt::AttemptLog;
pub use attempt::{Attempt, Progress, StepName, StepResult};
pub use by_name::ByName;
pub use denial::{DenialReason, DenialReport, DenialRoute, DenialVerdict};
pub(crate) use model::is_printable_id;
pub use model::{Model, steers_terminal};
use serde::{Deserialize, Serialize};
pub use stored::parse_report;

use crate::{
    diagnose::{
        Audience, Cause, Circumstances, ConfigField, Fix, Hop, KeySource, Notice, Reason, Warning,
        hint,
    },
    dialect::{Api, chat::Feature},
    policy::Verdict,
    route::Auth,
};

pub(crate) const SCHEMA_VERSION: u32 = 1;

/// What a run ends in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
#[cfg_attr(feature = "codegen", derive(ts_rs::TS))]
pub enum Outcome {
    /// The result of any task but `denied`.
    Report(Box<Report>),
    /// The result of `denied`.
    Denial(DenialReport),
}

impl Outcome {
    /// The report of any task but `denied`.
    pub fn into_report(self) -> Option<Report> {
        match self {
            Self::Report(report) => Some(*report),
            Self::Denial(_) => None,
        }
    }

    /// The exit code of the command-line tool.
    pub fn exit_code(&self) -> u8 {
        match self {
            Self::Report(report) => report.verdict.exit_code(),
            Self::Denial(report) => report.verdict.exit_code(),
        }
    }
}

/// The result of probing one endpoint.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(
    feature = "codegen",
    derive(schemars::JsonSchema, ts_rs::TS),
    ts(optional_fields)
)]
pub struct Report {
    /// The version of this format.
    pub schema_version: u32,
    /// The target's name, in a run over many.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The outcome.
    pub verdict: Verdict,
    /// Why it is not ready.
    #[cfg_attr(feature = "codegen", ts(optional = false))]
    pub cause: Option<Cause>,
    /// The cause, more exactly.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<Reason>,
    /// What to change.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<Fix>,
    /// The next thing to try.
    #[cfg_attr(feature = "codegen", ts(optional = false))]
    pub hint: Option<String>,
    /// What else was noticed.
    pub warnings: Vec<Warning>,
    /// The length of the run.
    pub elapsed_ms: u64,
    /// The attempts in order. Past the tenth, those of one cause share an entry.
    pub attempts: Vec<Attempt>,
    /// In a probe of several steps, each one that was reached.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub steps: Option<Vec<StepResult>>,
    /// The context window, where it is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub context_tokens: Option<u64>,
    /// Who failed, where it is known not to be the endpoint.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hop: Option<Hop>,
    /// On a failure, where the key came from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key_source: Option<KeySource>,
    /// On a failure, the variable whose key was sent or withheld.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key_variable: Option<String>,
    /// On a failure, the variable that named the proxy.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub proxy_variable: Option<String>,
    /// The field at fault, with `config_mismatch`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub field: Option<ConfigField>,
    /// The models that the server lists: from `models`, and from `discover` when it could not choose.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub models: Option<Vec<Model>>,
    /// From `discover`: the first API on which an agent works.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub api: Option<Api>,
    /// From `discover`: the header that the server took the key in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub auth: Option<Auth>,
    /// From `discover`: what that API's official client must be given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base_url: Option<String>,
    /// From `discover`: the model that was asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// From `discover`: the agent check's report for each API that was tried.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(
        feature = "codegen",
        schemars(with = "Option<BTreeMap<Api, Report>>"),
        ts(as = "Option<BTreeMap<Api, Report>>")
    )]
    pub apis: Option<ByName<Api, Report>>,
    /// From `discover`: which of an agent's usual chat extras the server takes.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(
        feature = "codegen",
        schemars(with = "Option<BTreeMap<Feature, bool>>"),
        ts(as = "Option<BTreeMap<Feature, bool>>")
    )]
    pub features: Option<ByName<Feature, bool>>,
    /// From `discover`: the listed ids that are nearest to an unknown model.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suggestions: Option<Vec<String>>,
    /// Set when the answer was PONG.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub pong: bool,
    /// Set when the OpenClaw config was checked and matches.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub config_ok: bool,
    /// Set on a failure under the `wait` preset.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub waited: bool,
    /// Set when a signal ended the run early.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub interrupted: bool,
}

impl Report {
    pub(crate) fn new(verdict: Verdict, cause: Option<Cause>) -> Self {
        Self {
            schema_version: SCHEMA_VERSION,
            name: None,
            verdict,
            cause,
            reason: None,
            fix: None,
            hint: None,
            warnings: Vec::new(),
            elapsed_ms: 0,
            attempts: Vec::new(),
            steps: None,
            context_tokens: None,
            hop: None,
            key_source: None,
            key_variable: None,
            proxy_variable: None,
            field: None,
            models: None,
            api: None,
            auth: None,
            base_url: None,
            model: None,
            apis: None,
            features: None,
            suggestions: None,
            pong: false,
            config_ok: false,
            waited: false,
            interrupted: false,
        }
    }

    /// How many attempts were made, folded ones included.
    pub fn attempt_count(&self) -> u64 {
        self.attempts
            .iter()
            .map(|attempt| u64::from(attempt.count.unwrap_or(1)))
            .sum()
    }

    /// How many requests were tried.
    pub fn request_count(&self) -> u64 {
        self.attempts
            .iter()
            .map(|attempt| u64::from(attempt.request_count()))
            .sum()
    }

    pub(crate) fn warn(&mut self, warnings: impl IntoIterator<Item = Warning>) {
        for warning in warnings {
            if !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
    }

    /// Sets the fix and the hint from the other fields, here and in each API's report.
    pub(crate) fn advise(&mut self, audience: Audience) {
        self.fix = self
            .cause
            .map(|cause| self.reason.map_or(cause.fix(), Reason::fix));
        self.hint = self.cause.map(|cause| match self.field {
            Some(field) => format!(
                "Mend {} in the OpenClaw config. {}",
                field.name(),
                field.meaning()
            ),
            None => hint(cause, self.reason, &self.circumstances(), audience),
        });
        for report in self.of_each_api() {
            report.advise(audience);
        }
    }

    fn of_each_api(&mut self) -> impl Iterator<Item = &mut Self> {
        let apis = self.apis.iter_mut().flat_map(|apis| &mut apis.0);
        apis.map(|(_, report)| report)
    }

    fn circumstances(&self) -> Circumstances<'_> {
        Circumstances {
            waited: self.waited,
            key_source: self.key_source,
            key_variable: self.key_variable.as_deref(),
            proxy_variable: self.proxy_variable.as_deref(),
            loopback_via_proxy: self.warnings.contains(&Notice::LoopbackViaProxy.into()),
            context_tokens: self.context_tokens,
        }
    }
}
