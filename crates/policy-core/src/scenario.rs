//! Scripts of what an endpoint does, as users write them for the simulator.

use crate::{Api, Fault, FromJson, InputError, Json, Strings, input::from_object};

/// What the endpoint does with an attempt. With no status, fault or exit code, it answers.
#[derive(Clone, Debug, Default)]
#[cfg_attr(
    feature = "codegen",
    derive(schemars::JsonSchema, ts_rs::TS),
    ts(optional_fields)
)]
#[cfg_attr(
    feature = "codegen",
    serde(rename_all = "camelCase", deny_unknown_fields)
)]
pub struct Reply {
    /// The response's status.
    pub status: Option<u16>,
    /// The response's headers.
    pub headers: Option<Strings>,
    /// The response's body: a string as it is, any other value as JSON.
    #[cfg_attr(feature = "codegen", ts(optional, type = "unknown"))]
    #[cfg_attr(feature = "codegen", schemars(with = "Option<serde_json::Value>"))]
    pub body: Option<Body>,
    /// Whether the status or fault is a proxy's, in answer to CONNECT.
    pub tunnel: Option<bool>,
    /// A transport failure; after a status, it takes the place of the body's end.
    pub fault: Option<Fault>,
    /// A transport failure as curl's exit code.
    pub curl_exit: Option<u8>,
    /// How long the endpoint takes.
    pub takes_ms: Option<u32>,
    /// Play this step for that many attempts.
    pub times: Option<u32>,
    /// Play this step for every attempt that starts before that time.
    pub until_ms: Option<u32>,
    /// Play this step for ever.
    pub forever: Option<bool>,
}

from_object!(strict Reply { status, headers, body, tunnel, fault, curl_exit, takes_ms, times, until_ms, forever });

/// A scripted body's text.
#[derive(Clone, Debug, Default)]
pub struct Body(pub String);

impl FromJson for Body {
    fn from_json(json: &Json) -> Result<Self, InputError> {
        Ok(Self(
            String::from_json(json).unwrap_or_else(|_| json.to_string()),
        ))
    }
}

/// A scripted run. Each step serves one attempt unless it says more; after the last, the endpoint answers.
#[derive(Clone, Debug, Default)]
#[cfg_attr(
    feature = "codegen",
    derive(schemars::JsonSchema, ts_rs::TS),
    ts(optional_fields)
)]
#[cfg_attr(
    feature = "codegen",
    serde(rename_all = "camelCase", deny_unknown_fields)
)]
pub struct Scenario {
    /// What the endpoint does, in order.
    pub steps: Option<Vec<Reply>>,
    /// The API of the request.
    pub api: Option<Api>,
    /// The model of the request.
    pub model: Option<String>,
    /// Whether the request asks for a stream.
    pub stream: Option<bool>,
    /// Whether the request offers a tool.
    pub tools: Option<bool>,
    /// Whether the reply must name the model.
    pub expect_model: Option<bool>,
    /// Seeds the jitter.
    pub seed: Option<u32>,
}

from_object!(strict Scenario { steps, api, model, stream, tools, expect_model, seed });
