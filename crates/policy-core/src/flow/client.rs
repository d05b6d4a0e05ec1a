//! One way of asking an endpoint: an API, a base path, a key header and a model.

use std::sync::Arc;

use serde_json::Value;

use super::{Plan, Request};
use crate::{
    config::Target,
    diagnose::{Cause, Detail, Fix, KeySource, Notice, Problem},
    dialect::{Api, Prompt, forgiving_base_path},
    http::Header,
    policy::Decision,
    reply::{Expectation, Reading, Wanted},
    route::Auth,
};

pub(super) const USER_AGENT: &str = concat!("inferprobe/", env!("CARGO_PKG_VERSION"));
/// A large cap trips some providers' limits, so it starts small and is raised on need.
const CAPS: [u64; 3] = [512, 1024, 4096];

/// Whether the key may yet be moved from `x-api-key` to `Authorization`.
#[derive(Clone, Copy, PartialEq)]
enum Bearer {
    Untried,
    Sent,
    NotAnOption,
}

#[derive(Clone)]
pub(super) struct Client {
    pub target: Arc<Target>,
    pub api: Api,
    pub base_path: String,
    pub auth: Auth,
    /// Empty until it is known.
    pub model: String,
    pub seed: u32,
    cap_raises: usize,
    cap_field_swaps: usize,
    bearer: Bearer,
}

impl Client {
    pub fn new(target: Arc<Target>, api: Api, seed: u32) -> Self {
        let model = target.model.clone().unwrap_or_default();
        let auth = target.first_auth(api);
        let may_move_key = auth == Auth::XApiKey && target.credentials.may_move_key();
        Self {
            base_path: target.base_path(api, &model),
            target,
            api,
            auth,
            model,
            seed,
            cap_raises: 0,
            cap_field_swaps: 0,
            bearer: if may_move_key {
                Bearer::Untried
            } else {
                Bearer::NotAnOption
            },
        }
    }

    /// Puts the key in this header, and in no other.
    pub fn fix_auth(&mut self, auth: Auth) {
        self.auth = auth;
        self.bearer = Bearer::NotAnOption;
    }

    pub fn choose_model(&mut self, model: String) {
        self.base_path = self.target.base_path(self.api, &model);
        self.model = model;
    }

    /// What an answer to the target's checks must be like.
    pub fn expect(&self, wanted: Wanted) -> Expectation {
        let checks = &self.target.checks;
        Expectation {
            api: self.api,
            model: self.model.clone(),
            wanted,
            stream: checks.streams(),
            cap: checks.max_tokens.map_or(CAPS[self.cap_raises], u64::from),
            any_tool: self.target.any_tool,
            strict: checks.plays_agent(),
            checks: checks.clone(),
        }
    }

    pub fn body(&self, prompt: &Prompt, expectation: &Expectation) -> Value {
        let dialect = self.api.dialect();
        let mut body = dialect.body(prompt);
        body["model"] = self.model.as_str().into();
        body["stream"] = expectation.stream.into();
        body[dialect.cap_fields(&self.model)[self.cap_field_swaps]] = expectation.cap.into();
        let extra = self.target.checks.extra_body.iter();
        for (field, value) in extra.flat_map(|extra| &extra.0) {
            body[field] = value.clone();
        }
        body
    }

    pub fn ask(&self, prompt: &Prompt, expectation: Expectation) -> Plan {
        self.post(&self.body(prompt, &expectation), expectation)
    }

    pub fn post(&self, body: &Value, expectation: Expectation) -> Plan {
        let accept = if expectation.stream {
            "text/event-stream, application/json"
        } else {
            "application/json"
        };
        let path = [&self.base_path, self.api.dialect().route()].concat();
        let url = self.target.url.at(&path, &[]);
        let headers = self.headers(&[("content-type", "application/json"), ("accept", accept)]);
        let request = Request::new(&self.target, url, headers, Some(body.to_string()));
        Plan::new(request, Reading::Turn(expectation))
    }

    pub fn get(&self, path: &str, query: &[(&str, &str)]) -> Plan {
        let url = self.target.url.at(path, query);
        let headers = self.headers(&[("accept", "application/json")]);
        Plan::new(
            Request::new(&self.target, url, headers, None),
            Reading::Json,
        )
    }

    /// Each name once; the caller's own headers replace the usual ones.
    fn headers(&self, own: &[(&str, &str)]) -> Vec<Header> {
        let usual = [
            &[("user-agent", USER_AGENT)],
            own,
            self.api.dialect().headers(),
        ]
        .concat();
        let mut headers: Vec<Header> = usual
            .iter()
            .map(|&(name, value)| (name.into(), value.into()))
            .collect();
        for header in self.target.credentials.headers(self.auth) {
            headers.retain(|(name, _)| *name != header.0);
            headers.push(header);
        }
        headers
    }

    /// What a problem means, given what was sent.
    pub fn understand(&self, problem: Problem) -> Problem {
        let checks = &self.target.checks;
        let has_one_cap_field = self.api.dialect().cap_fields(&self.model).len() == 1;
        match problem.cause {
            Cause::AuthFailed => self.understand_refused_key(problem),
            Cause::WrongUrl if self.client_would_misjoin() => {
                problem.becomes(Cause::WrongUrl, Detail::BaseUrlVariable)
            }
            Cause::Timeout if problem.status.is_none() && self.target.is_forwarded() => {
                problem.or_because(Detail::SilentViaProxy)
            }
            Cause::ConnectionLost if problem.status.is_none() && self.target.is_forwarded() => {
                problem.or_because(Detail::ProxyHungUp)
            }
            Cause::ConnectionLost if problem.status.is_none() && !self.target.url.is_tls() => {
                problem.or_because(Detail::HungUp)
            }
            Cause::TokenFieldRejected if has_one_cap_field => Problem {
                cause: Cause::RequestRejected,
                ..problem
            },
            Cause::ReasoningExhausted if checks.max_tokens.is_some() || checks.plays_agent() => {
                problem.or_because(Detail::CapSpent)
            }
            _ => problem,
        }
    }

    fn understand_refused_key(&self, problem: Problem) -> Problem {
        let is_about_our_key = problem.reason.is_none_or(|reason| reason.fix() == Fix::Key);
        if !is_about_our_key {
            return problem;
        }
        match self.target.credentials.key_source() {
            None => problem,
            Some(KeySource::None) => problem.becomes(Cause::AuthFailed, Detail::NoKeySent),
            Some(KeySource::Withheld) => problem.becomes(Cause::AuthFailed, Detail::KeyWithheld),
            Some(_) if self.bearer == Bearer::Untried => Problem {
                cause: Cause::AuthHeaderRejected,
                reason: None,
                ..problem
            },
            Some(_) => problem.or_because(Detail::KeyRefused),
        }
    }

    /// Whether a base-URL variable leads somewhere else than its author meant.
    fn client_would_misjoin(&self) -> bool {
        let target = &self.target;
        let meant = forgiving_base_path(&target.url, self.api, &self.model);
        target.url_is_clients
            && self.base_path == target.base_path(self.api, &self.model)
            && self.base_path != meant
    }

    pub fn adjust(&mut self, cause: Cause) -> Option<Decision> {
        let may_raise = self.target.checks.max_tokens.is_none() && self.cap_raises + 1 < CAPS.len();
        let may_swap = self.cap_field_swaps + 1 < self.api.dialect().cap_fields(&self.model).len();
        if cause == Cause::ReasoningExhausted && may_raise {
            self.cap_raises += 1;
            Some(Decision::RaiseCap)
        } else if cause == Cause::TokenFieldRejected && may_swap {
            self.cap_field_swaps += 1;
            Some(Decision::SwapTokenField)
        } else if cause == Cause::AuthHeaderRejected {
            self.auth = Auth::Bearer;
            self.bearer = Bearer::Sent;
            Some(Decision::SwapAuthHeader)
        } else {
            None
        }
    }

    /// What a pass must tell of how it came about.
    pub fn notice(&self) -> Option<Notice> {
        (self.bearer == Bearer::Sent).then_some(Notice::BearerNeeded)
    }
}
