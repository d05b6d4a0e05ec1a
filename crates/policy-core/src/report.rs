//! The report: numbers, closed sets of names and fixed hints, and nothing else.

use std::ops::Not;

use serde::Serialize;

use crate::{Cause, Decision, input::from_object, openclaw::ConfigField};

/// What text output prints for a pass, and for nothing else.
pub const READY_MARKER: &str = "INFERENCE_SMOKE_OK";
/// From this attempt on, repeats of one cause fold into one entry.
pub const FIRST_FOLDED: u32 = 11;
pub(crate) const SCHEMA_VERSION: u32 = 1;

names! {
    /// The outcome of a run.
    Verdict {
        Ready = "ready": "The endpoint gave a real answer.",
        NotReady = "not_ready": "The last cause may heal, but the policy is spent or does not retry it.",
        Failed = "failed": "Waiting will not help.",
        NotRun = "not_run": "The prober did not run; only `readReport` gives this.",
    }
}

impl Verdict {
    /// The exit code of the command-line tool.
    pub fn exit_code(self) -> u8 {
        match self {
            Self::Ready => 0,
            Self::Failed => 1,
            Self::NotRun => 2,
            Self::NotReady => 3,
        }
    }

    /// The verdict of a run over two targets.
    pub fn worse(self, other: Self) -> Self {
        Self::ALL[(self as usize).max(other as usize)]
    }
}

names! {
    /// Something that leaves the verdict as it is.
    Warning {
        ModelDiffers = "model_differs": "The reply names another model than the one requested.",
        CaSourceUnreadable = "ca_source_unreadable": "A CA variable names a file or folder that cannot be read.",
    }
}

names! {
    /// Who failed, where it is known not to be the endpoint.
    Hop {
        Proxy = "proxy": "The proxy or the sandbox's gateway.",
    }
}

/// One request and what came of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "codegen", derive(schemars::JsonSchema, ts_rs::TS))]
pub struct Attempt {
    /// Null for a real answer.
    pub cause: Option<Cause>,
    /// The response's status, or that of a refused CONNECT.
    pub http_status: Option<u16>,
    /// The body bytes that were read to judge it.
    pub response_bytes: u32,
    /// From its start to its judgement; in a folded entry, the sum.
    pub duration_ms: u64,
    /// The sleep that followed; in a folded entry, the sum.
    pub wait_ms: u64,
    /// What the policy made of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "codegen", ts(optional))]
    pub decision: Option<Decision>,
    /// Who failed, where it is known not to be the endpoint.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "codegen", ts(optional))]
    pub hop: Option<Hop>,
    /// The delay that the server named.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "codegen", ts(optional))]
    pub retry_after_ms: Option<u64>,
    /// From its start to a stream's first text, reasoning or tool call.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "codegen", ts(optional))]
    pub first_token_ms: Option<u64>,
    /// How many attempts a folded entry stands for; its other fields are the last one's.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "codegen", ts(optional))]
    pub count: Option<u32>,
}

from_object!(open Attempt {
    cause, http_status, response_bytes, duration_ms, wait_ms, decision, hop, retry_after_ms, first_token_ms, count,
});

/// An attempt as it ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "codegen", derive(ts_rs::TS))]
pub struct Progress {
    /// Its place in the run, from 1.
    pub number: u32,
    /// What came of it.
    #[serde(flatten)]
    pub attempt: Attempt,
}

/// The result of probing one endpoint.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "codegen", derive(schemars::JsonSchema, ts_rs::TS))]
pub struct Report {
    /// The version of this format.
    pub schema_version: u32,
    /// The target's name, in a run over many.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "codegen", ts(optional))]
    pub name: Option<String>,
    /// The outcome.
    pub verdict: Verdict,
    /// Why it is not ready.
    pub cause: Option<Cause>,
    /// The next thing to try.
    pub hint: Option<String>,
    /// What else was noticed.
    pub warnings: Vec<Warning>,
    /// The length of the run.
    pub elapsed_ms: u64,
    /// The attempts in order. Past the tenth, repeats of one cause share an entry.
    pub attempts: Vec<Attempt>,
    /// Who failed, where it is known not to be the endpoint.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "codegen", ts(optional))]
    pub hop: Option<Hop>,
    /// The field at fault, with `config_mismatch`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "codegen", ts(optional))]
    pub field: Option<ConfigField>,
    /// Set when the answer was PONG.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub pong: bool,
    /// Set when the OpenClaw config was checked and matches.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub config_ok: bool,
    /// Set when a signal ended the run early.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub interrupted: bool,
}

from_object!(open Report {
    schema_version, name, verdict, cause, hint, warnings, elapsed_ms, attempts, hop, field, pong, config_ok,
    interrupted,
});

impl Report {
    /// The report as one line of JSON. It is not generic, so it is compiled for speed with this crate.
    pub fn to_json(&self) -> String {
        crate::to_json(self)
    }

    pub(crate) fn new(verdict: Verdict, cause: Option<Cause>) -> Self {
        Self {
            schema_version: SCHEMA_VERSION,
            name: None,
            verdict,
            cause,
            hint: None,
            warnings: Vec::new(),
            elapsed_ms: 0,
            attempts: Vec::new(),
            hop: None,
            field: None,
            pong: false,
            config_ok: false,
            interrupted: false,
        }
    }

    /// Sets the hint from the cause, the hop and the field.
    pub(crate) fn hinted(mut self) -> Self {
        self.hint = self.cause.map(|cause| match self.field {
            Some(field) => format!(
                "Mend {} in the OpenClaw config. {}",
                field.name(),
                field.meaning()
            ),
            None => hint(cause, self.hop).to_owned(),
        });
        self
    }

    /// How many requests were tried, folded ones included.
    pub fn attempt_count(&self) -> u64 {
        self.attempts
            .iter()
            .map(|attempt| u64::from(attempt.count.unwrap_or(1)))
            .sum()
    }
}

pub(crate) fn hint(cause: Cause, hop: Option<Hop>) -> &'static str {
    match (cause, hop) {
        (
            Cause::ConnectFailed | Cause::TransportFailed | Cause::NotHttp | Cause::TlsFailed,
            Some(Hop::Proxy),
        ) => {
            "The proxy failed, not the endpoint: check the scheme, host and port in the proxy variable."
        }
        (Cause::ConnectionLost, Some(Hop::Proxy)) => Cause::ProxyFailed.hint(),
        _ => cause.hint(),
    }
}
