//! Scripts of what an endpoint does, as users write them for the simulator.

use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::{
    config::{Checks, DenialSpec, Host, Target, TargetSpec, Task},
    diagnose::{Audience, Fault},
    dialect::Api,
    input::{InputError, Strings, ensure},
    policy::Policy,
};

/// The one model of the simulated endpoint.
pub(super) const MODEL: &str = "m";
const URL: &str = "https://model.test";

/// What the endpoint does with a request. With no status, fault or exit code, it answers.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(
    feature = "codegen",
    derive(schemars::JsonSchema, ts_rs::TS),
    ts(optional_fields)
)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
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
    /// Play this step for that many requests.
    pub times: Option<u32>,
    /// Play this step for every request that starts before that time.
    pub until_ms: Option<u32>,
    /// Play this step for ever.
    pub forever: Option<bool>,
}

impl Reply {
    pub(super) fn validate(&self) -> Result<(), InputError> {
        let is_status = self
            .status
            .is_none_or(|status| (100..1000).contains(&status));
        ensure(is_status, "status", "expected 100 to 999")?;
        let has_content = self.body.is_some() || self.headers.is_some();
        ensure(
            self.status.is_some() || !has_content,
            "status",
            "is required with a body or headers",
        )?;
        ensure(
            self.fault.is_none() || self.curl_exit.is_none(),
            "curlExit",
            "cannot stand beside fault",
        )?;
        let lengths = [
            self.times.is_some(),
            self.until_ms.is_some(),
            self.forever == Some(true),
        ];
        let given = lengths.into_iter().filter(|&is_given| is_given).count();
        ensure(
            given <= 1,
            "times",
            "give one of times, untilMs and forever",
        )
    }
}

/// A scripted body's text.
#[derive(Clone, Debug, Default)]
pub struct Body(pub String);

impl<'de> Deserialize<'de> for Body {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(match Value::deserialize(deserializer)? {
            Value::String(text) => text,
            other => other.to_string(),
        }))
    }
}

/// A scripted run. Each step serves one request unless it says more; after the last, the endpoint answers.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[cfg_attr(
    feature = "codegen",
    derive(schemars::JsonSchema, ts_rs::TS),
    ts(optional_fields)
)]
pub struct Scenario {
    /// What the endpoint does, in order.
    pub steps: Option<Vec<Reply>>,
    /// What the run finds out; by default `check`.
    pub task: Option<Task>,
    /// The endpoint's URL, unless a variable in `env` gives it; nothing is sent to it.
    pub url: Option<String>,
    /// The variables of the run, such as a key or a proxy. Without them, hints say nothing of a key.
    pub env: Option<Strings>,
    /// The API of the request.
    pub api: Option<Api>,
    /// The model of the request; for a check, by default `m`.
    pub model: Option<String>,
    /// What is checked.
    #[serde(default)]
    #[cfg_attr(feature = "codegen", schemars(flatten), ts(flatten))]
    pub checks: Checks,
    /// Seeds the jitter.
    pub seed: Option<u32>,
    /// The request was not ours, so a call of any tool will do.
    #[serde(skip)]
    pub any_tool: bool,
}

impl Scenario {
    pub(super) fn target(&self, policy: &Policy, audience: Audience) -> Result<Target, InputError> {
        let host = Host::new(self.env.clone().unwrap_or_default(), audience);
        let task = self.task.unwrap_or(Task::Check);
        let url = self.url.as_deref().unwrap_or(URL).to_owned();
        if task == Task::Denied {
            return DenialSpec {
                url,
                ..DenialSpec::default()
            }
            .resolve(&host);
        }
        let base_variable = self.api.unwrap_or(Api::Chat).base_variable();
        let is_left_to_variable = self.url.is_none() && host.env.contains_key(base_variable);
        let spec = TargetSpec {
            url: (!is_left_to_variable).then_some(url),
            model: self
                .model
                .clone()
                .or((task == Task::Check).then(|| MODEL.to_owned())),
            api: self.api,
            checks: self.checks.clone(),
            ..TargetSpec::default()
        };
        let mut target = Target::resolve(task, &spec, &host)?;
        target.policy = policy.clone();
        target.any_tool = self.any_tool;
        if self.env.is_none() {
            target.credentials.key.source = None;
        }
        Ok(target)
    }
}
