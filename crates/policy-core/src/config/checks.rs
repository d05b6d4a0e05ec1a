//! What a probe checks. A new check starts as a field here.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{
    diagnose::Defect,
    input::{InputError, ensure, read_json},
};

/// The window that `agent` asks for: about what coding agents send in their first request.
const AGENT_CONTEXT_TOKENS: u32 = 16_384;
const MAX_TOKENS: u32 = 4_000_000;
/// The fields of a request that the probe depends on.
const OWN_FIELDS: [&str; 5] = ["model", "messages", "input", "stream", "tools"];
const CAP_FIELDS: [&str; 3] = ["max_tokens", "max_completion_tokens", "max_output_tokens"];

/// What to check, beyond a plain answer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[cfg_attr(
    feature = "codegen",
    derive(schemars::JsonSchema, ts_rs::TS),
    ts(optional_fields)
)]
pub struct Checks {
    /// Ask for a stream, and check its events.
    pub stream: Option<bool>,
    /// Offer a tool, and require a valid call of it.
    pub tools: Option<bool>,
    /// Play an agent's two streamed turns, fail on any defect, and check the context window.
    pub agent: Option<bool>,
    /// Fail unless the reply names the requested model.
    pub expect_model: Option<bool>,
    /// The tokens that the context window must hold; 0 turns the check off.
    pub min_context: Option<u32>,
    /// Defects that are only warnings.
    pub tolerate: Option<Vec<Defect>>,
    /// The token cap, which is then never raised.
    pub max_tokens: Option<u32>,
    /// More fields for every request to the model.
    pub extra_body: Option<ExtraBody>,
}

impl Checks {
    /// These checks, with `base` filling in what they leave out.
    pub(crate) fn over(&self, base: &Self) -> Self {
        Self {
            stream: self.stream.or(base.stream),
            tools: self.tools.or(base.tools),
            agent: self.agent.or(base.agent),
            expect_model: self.expect_model.or(base.expect_model),
            min_context: self.min_context.or(base.min_context),
            tolerate: self.tolerate.clone().or_else(|| base.tolerate.clone()),
            max_tokens: self.max_tokens.or(base.max_tokens),
            extra_body: self.extra_body.clone().or_else(|| base.extra_body.clone()),
        }
    }

    pub(crate) fn validate(&self) -> Result<(), InputError> {
        let window_fits = self.min_context <= Some(MAX_TOKENS);
        ensure(
            window_fits,
            "minContext",
            "expected a whole number from 0 to 4000000",
        )?;
        let cap_fits = self
            .max_tokens
            .is_none_or(|cap| (1..=MAX_TOKENS).contains(&cap));
        ensure(
            cap_fits,
            "maxTokens",
            "expected a whole number from 1 to 4000000",
        )?;

        let sets = |field: &&str| {
            self.extra_body
                .as_ref()
                .is_some_and(|extra| extra.0.contains_key(*field))
        };
        if let Some(field) = OWN_FIELDS.into_iter().find(sets) {
            return Err(InputError::new(
                "extraBody",
                format!("cannot set {field}, which the probe depends on"),
            ));
        }
        let sets_cap = CAP_FIELDS.iter().any(sets);
        ensure(
            !sets_cap,
            "extraBody",
            "cannot set the token cap, which has an option of its own",
        )
    }

    pub(crate) fn plays_agent(&self) -> bool {
        self.agent == Some(true)
    }

    pub(crate) fn streams(&self) -> bool {
        self.stream == Some(true) || self.plays_agent()
    }

    pub(crate) fn tolerates(&self, defect: Defect) -> bool {
        self.tolerate.iter().flatten().any(|named| *named == defect)
    }

    /// The window to check for, if any.
    pub(crate) fn context_tokens(&self) -> Option<u64> {
        let tokens = self
            .min_context
            .or(self.plays_agent().then_some(AGENT_CONTEXT_TOKENS));
        tokens.filter(|&tokens| tokens > 0).map(u64::from)
    }
}

/// A JSON object.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "codegen", derive(schemars::JsonSchema, ts_rs::TS))]
pub struct ExtraBody(
    #[cfg_attr(feature = "codegen", ts(type = "Record<string, unknown>"))]
    pub(crate)  Map<String, Value>,
);

impl FromStr for ExtraBody {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        match read_json(text)? {
            Value::Object(fields) => Ok(Self(fields)),
            _ => Err(InputError::new("", "expected a JSON object")),
        }
    }
}
