//! From options and an environment to a target that is ready to run.

use std::sync::Arc;

use super::{
    checks::Checks,
    host::Host,
    secrets::{Variables, credentials},
    spec::TargetSpec,
};
use crate::{
    diagnose::Audience,
    dialect::{Api, client_base_path, forgiving_base_path},
    input::{InputError, ensure},
    policy::{Policy, PolicyInput},
    route::{Auth, Credentials, Proxy, Route, Url, variable},
};

names! {
    /// What a run finds out.
    Task {
        Check = "check": "Whether the endpoint answers.",
        Models = "models": "Which models it lists.",
        Discover = "discover": "The settings under which an agent works.",
        Denied = "denied": "Whether the sandbox blocks the URL.",
    }
}

type IdFilter = Arc<dyn Fn(&str) -> bool + Send + Sync>;

/// A checked target. It holds secrets, so it has no `Debug`.
#[derive(Clone)]
pub struct Target {
    /// What its report is called.
    pub name: Option<String>,
    /// The way there.
    pub route: Arc<Route>,
    /// The retry policy.
    pub policy: Policy,
    pub(crate) task: Task,
    pub(crate) url: Url,
    /// The URL is a base-URL variable's, so the agent's client will be given it too.
    pub(crate) url_is_clients: bool,
    /// The API that the user chose, by name or by a full route.
    pub(crate) chosen_api: Option<Api>,
    pub(crate) model: Option<String>,
    pub(crate) checks: Checks,
    pub(crate) credentials: Credentials,
    /// Under [`Task::Denied`], a directly refused connection counts as a block.
    pub(crate) accept_refused: bool,
    /// The reply is a pasted one, which may call a tool that the probe does not offer.
    pub(crate) any_tool: bool,
    /// Under [`Task::Models`], the ids that are wanted; the run fails if there is none.
    pub(crate) wanted_ids: Option<IdFilter>,
    pub(crate) audience: Audience,
}

impl Target {
    /// Checks `spec`, and takes from the host's variables the URL, the key, the proxy and the CA sources
    /// that it leaves open. A target for [`Task::Denied`] comes from [`super::DenialSpec`].
    pub fn resolve(task: Task, spec: &TargetSpec, host: &Host) -> Result<Self, InputError> {
        Self::build(task, spec, host, Variables::Ambient)
    }

    pub(super) fn build(
        task: Task,
        spec: &TargetSpec,
        host: &Host,
        variables: Variables,
    ) -> Result<Self, InputError> {
        let url = url_of(spec, host, variables)?;
        let url_is_clients = spec.url.is_none();
        let chosen_api = match task {
            // A pasted route tells where the server is, not which of its APIs are worth trying.
            Task::Discover => spec.api,
            Task::Check | Task::Models | Task::Denied => spec.api_for(&url)?,
        };
        let model = spec.checked_model()?;
        spec.checks.validate()?;
        let mut checks = spec.checks.clone();
        if task == Task::Discover {
            checks.agent = Some(true);
        }
        Ok(Self {
            name: spec.name.clone(),
            credentials: credentials(spec, &url, chosen_api.unwrap_or(Api::Chat), host, variables)?,
            route: Arc::new(route_of(spec, &url, host)?),
            policy: PolicyInput::resolve(spec.policy.as_ref())?,
            task,
            url,
            url_is_clients,
            chosen_api,
            model,
            checks,
            accept_refused: false,
            wanted_ids: None,
            any_tool: false,
            audience: host.audience,
        })
    }

    /// Lists only the models whose ids are wanted, and fails, or waits, if there is none.
    pub fn want_models(&mut self, is_wanted: impl Fn(&str) -> bool + Send + Sync + 'static) {
        self.wanted_ids = Some(Arc::new(is_wanted));
    }

    /// The same endpoint as a target for one of its listed models, named by its id.
    pub fn for_model(&self, id: &str) -> Self {
        Self {
            task: Task::Check,
            name: Some(id.to_owned()),
            model: Some(id.to_owned()),
            ..self.clone()
        }
    }

    /// The model that the user named.
    pub fn model(&self) -> Option<&str> {
        self.model.as_deref()
    }

    /// The variable whose key is sent, if the key comes from one.
    pub fn key_variable(&self) -> Option<&str> {
        let key = &self.credentials.key;
        key.variable.as_deref().filter(|_| key.secret.is_some())
    }

    /// The API that a check speaks.
    pub fn api(&self) -> Api {
        self.chosen_api.unwrap_or(Api::Chat)
    }

    /// The API to start with, where the run does not depend on one.
    pub(crate) fn likeliest_api(&self) -> Api {
        self.chosen_api.unwrap_or_else(|| Api::of_vendor(&self.url))
    }

    /// The header that carries the key, until the server refuses it there.
    pub(crate) fn first_auth(&self, api: Api) -> Auth {
        let chosen = self.credentials.key.auth;
        chosen.unwrap_or(api.dialect().usual_auth(&self.url))
    }

    /// Whether requests go through a proxy with no tunnel. Its errors, and its silence, then look
    /// like the endpoint's.
    pub(crate) fn is_forwarded(&self) -> bool {
        let proxy = self.route.proxy.as_ref();
        proxy.is_some_and(|proxy| !proxy.is_socks()) && !self.url.is_tls()
    }

    /// The path that the route of `api` is added to.
    pub(crate) fn base_path(&self, api: Api, model: &str) -> String {
        if self.url_is_clients {
            client_base_path(&self.url, api)
        } else {
            forgiving_base_path(&self.url, api, model)
        }
    }
}

fn url_of(spec: &TargetSpec, host: &Host, variables: Variables) -> Result<Url, InputError> {
    if let Some(text) = &spec.url {
        return Url::typed(text).map_err(|error| error.within("url"));
    }
    ensure(variables == Variables::Ambient, "url", "is required")?;
    let name = spec.api.unwrap_or(Api::Chat).base_variable();
    let unset = || InputError::new("url", format!("is required when {name} is not set"));
    let text = variable(&host.env, name).ok_or_else(unset)?;
    Url::exact(text).map_err(|error| error.within(name))
}

fn route_of(spec: &TargetSpec, url: &Url, host: &Host) -> Result<Route, InputError> {
    let proxy = Proxy::choose(url, &host.env)?;
    let addresses = spec.checked_addresses()?;
    if let Some(proxy) = proxy.as_ref().filter(|_| !addresses.is_empty()) {
        let problem = format!(
            "cannot be kept to, since the proxy in {} resolves the name; exempt the host in NO_PROXY",
            proxy.variable
        );
        return Err(InputError::new("addresses", problem));
    }
    let is_among_them = url
        .address()
        .is_none_or(|own| addresses.is_empty() || addresses.contains(&own));
    ensure(
        is_among_them,
        "addresses",
        "must include the address that is the URL's host",
    )?;
    Ok(Route {
        identity: spec.identity()?,
        addresses,
        ..Route::new(url, proxy, spec.cacert.as_deref(), &host.env)
    })
}
