//! From options and an environment to a request that is ready to send.

mod headers;
mod route;
mod url;

pub use headers::{Auth, Header};
pub(crate) use headers::{USER_AGENT, header_name};
pub use route::{Proxy, Route, Trust};
pub(crate) use url::Url;

use crate::{
    Api, Ask, InputError, Policy, PolicyInput, Strings,
    input::{ensure, from_object},
};

/// Environment variables by name.
pub type Env = Strings;

/// A variable's trimmed value, unless it is unset or blank.
fn variable<'a>(env: &'a Env, name: &str) -> Option<&'a str> {
    env.get(name)
        .map(str::trim)
        .filter(|value| !value.is_empty())
}

/// An endpoint, and what to check on it.
#[derive(Clone, Default)]
#[cfg_attr(
    feature = "codegen",
    derive(schemars::JsonSchema, ts_rs::TS),
    ts(optional_fields)
)]
#[cfg_attr(
    feature = "codegen",
    serde(rename_all = "camelCase", deny_unknown_fields)
)]
pub struct TargetSpec {
    /// What its report is called.
    pub name: Option<String>,
    /// An origin, a base URL or the full route.
    pub url: Option<String>,
    /// The model to ask.
    pub model: Option<String>,
    /// The API to speak; by default that of a full route, or else chat.
    pub api: Option<Api>,
    /// Ask for a stream, and check its events.
    pub stream: Option<bool>,
    /// Offer a tool, and require a valid call of it.
    pub tools: Option<bool>,
    /// Fail unless the reply names the requested model.
    pub expect_model: Option<bool>,
    /// The retry policy.
    pub policy: Option<PolicyInput>,
    /// The key itself.
    #[cfg_attr(feature = "codegen", schemars(skip))]
    pub api_key: Option<String>,
    /// The name of the variable that holds the key.
    pub api_key_env: Option<String>,
    /// The header that carries the key.
    pub auth: Option<Auth>,
    /// More headers, with their values.
    pub headers: Option<Strings>,
    /// More headers, each with the name of the variable that holds its value.
    pub header_env: Option<Strings>,
    /// The path of a PEM file with more certificate authorities.
    pub cacert: Option<String>,
}

from_object!(strict TargetSpec {
    name, url, model, api, stream, tools, expect_model, policy, api_key, api_key_env, auth, headers, header_env,
    cacert,
});

impl TargetSpec {
    pub(crate) fn ask(&self, url: Option<&Url>) -> Result<Ask, InputError> {
        let routed = url.and_then(Url::api);
        let api = self.api.or(routed).unwrap_or(Api::Chat);
        ensure(
            routed.is_none_or(|routed| routed == api),
            "api",
            "differs from the route that the URL ends in",
        )?;
        Ask::new(
            api,
            self.model.as_deref().unwrap_or_default(),
            [self.stream, self.tools, self.expect_model],
        )
    }

    pub(crate) fn resolve_policy(&self) -> Result<Policy, InputError> {
        PolicyInput::resolve(self.policy.as_ref())
    }
}

/// A checked target. It holds secrets, so it has no `Debug`.
#[derive(Clone)]
pub struct Target {
    /// What its report is called.
    pub name: Option<String>,
    /// The URL to POST to.
    pub url: String,
    /// The headers to send.
    pub headers: Vec<Header>,
    /// The way there.
    pub route: Route,
    /// The question.
    pub ask: Ask,
    /// The retry policy.
    pub policy: Policy,
    pub(crate) base_path: String,
}

impl Target {
    /// Checks `spec`, and takes from `env` the URL, the key, the proxy and the CA sources that it leaves open.
    pub fn resolve(spec: &TargetSpec, env: &Env) -> Result<Self, InputError> {
        Self::build(spec, env, true)
    }

    /// Without `ambient`, neither the URL nor the key comes from a variable that `spec` does not name.
    pub(crate) fn build(spec: &TargetSpec, env: &Env, ambient: bool) -> Result<Self, InputError> {
        let base_variable = headers::base_variable(spec.api.unwrap_or(Api::Chat));
        let url = match (&spec.url, variable(env, base_variable)) {
            (Some(url), _) if url.trim().is_empty() => Err(InputError::new("url", "is empty")),
            (Some(url), _) => Url::parse(url, "url"),
            _ if !ambient => Err(InputError::new("url", "is required")),
            (None, Some(base)) => Url::parse(base, base_variable),
            (None, None) => Err(InputError::new(
                "url",
                &format!("is required when {base_variable} is not set"),
            )),
        }?;
        let ask = spec.ask(Some(&url))?;
        let base_path = url.base_path(ask.api, &ask.model);
        let path = [&base_path, ask.api.route()].concat();
        Ok(Self {
            name: spec.name.clone(),
            url: url.with_path(&path),
            headers: headers::build(spec, (&url, &path), ask.api, env, ambient)?,
            route: Route::new(&url, Proxy::choose(&url, env)?, spec.cacert.as_deref(), env),
            policy: spec.resolve_policy()?,
            ask,
            base_path,
        })
    }
}
