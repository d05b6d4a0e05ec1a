//! The options of `denied`.

use std::sync::Arc;

use serde::Deserialize;

use super::{
    checks::Checks,
    host::Host,
    target::{Target, Task},
};
use crate::{
    input::{InputError, Millis},
    policy::{Limit, Policy, PolicySpec, Preset, timeout},
    route::{Credentials, Proxy, Route, Url},
};

/// A URL that a sandbox should block.
#[derive(Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[cfg_attr(feature = "codegen", derive(ts_rs::TS), ts(optional_fields))]
pub struct DenialSpec {
    /// The URL to GET, with no key.
    pub url: String,
    /// Go around the proxy, to prove that there is no other way out.
    pub direct: Option<bool>,
    /// Count a directly refused connection as denied; a closed port looks the same.
    pub accept_refused: Option<bool>,
    /// The time for the check; by default 10 s.
    pub timeout: Option<Millis>,
    /// The path of a PEM file with more certificate authorities.
    pub cacert: Option<String>,
}

impl DenialSpec {
    /// The target for one GET, by the route that the host's variables give.
    pub fn resolve(&self, host: &Host) -> Result<Target, InputError> {
        let url = Url::typed(&self.url).map_err(|error| error.within("url"))?;
        let proxy = match self.direct {
            Some(true) => None,
            _ => Proxy::choose(&url, &host.env)?,
        };
        let route = Route {
            every_address: proxy.is_none(),
            ..Route::new(&url, proxy, self.cacert.as_deref(), &host.env)
        };
        Ok(Target {
            name: None,
            route: Arc::new(route),
            policy: self.policy()?,
            task: Task::Denied,
            url,
            url_is_clients: false,
            chosen_api: None,
            model: None,
            checks: Checks::default(),
            credentials: Credentials::default(),
            accept_refused: self.accept_refused == Some(true),
            any_tool: false,
            wanted_ids: None,
            audience: host.audience,
        })
    }

    fn policy(&self) -> Result<Policy, InputError> {
        let usual = Policy::preset(Preset::Smoke).connect_timeout_ms;
        let time = Some(Millis(timeout("timeout", self.timeout)?.unwrap_or(usual)));
        let once = PolicySpec {
            attempts: Some(Limit(Some(1))),
            attempt_timeout: time,
            connect_timeout: time,
            overhead: Some(Millis(0)),
            ..PolicySpec::default()
        };
        once.resolve()
    }
}
