//! Where the API may be, and which header may carry the key. Every guess stays on the given origin.

use std::sync::Arc;

use crate::{
    config::Target,
    diagnose::{Cause, Fix, Problem},
    dialect::{Api, forgiving_base_path, stem},
    flow::client::Client,
    route::Auth,
};

const USUAL_BASES: [&str; 4] = ["/v1", "", "/api/v1", "/openai/v1"];

#[derive(Clone)]
pub(super) struct Search {
    target: Arc<Target>,
    seed: u32,
    /// The first is the given one.
    bases: Vec<String>,
    base: usize,
    /// The given base, or the one that has the list of models.
    likeliest_base: usize,
    auth: Auth,
    /// The header that the server is known to take the key in.
    accepted: Option<Auth>,
    /// The refusals of the key: since the start or, once it is accepted, on the present API.
    refusals: usize,
    first_refusal: Option<Problem>,
}

/// What to do about a problem that may be the key's.
pub(super) enum KeyStep {
    /// It is not the key's.
    Other,
    TryHeader(Auth),
    /// No header is left to try.
    Refused(Problem),
}

impl Search {
    pub fn new(target: Arc<Target>, seed: u32) -> Self {
        let url = &target.url;
        let mut bases = vec![forgiving_base_path(url, Api::Chat, "")];
        let versioned = format!("{}/v1", stem(url).trim_end_matches("/v1"));
        for base in [versioned.as_str()].into_iter().chain(USUAL_BASES) {
            if !bases.iter().any(|known| known == base) {
                bases.push(base.to_owned());
            }
        }
        let auth = target.first_auth(target.likeliest_api());
        Self {
            target,
            seed,
            bases,
            base: 0,
            likeliest_base: 0,
            auth,
            accepted: None,
            refusals: 0,
            first_refusal: None,
        }
    }

    /// The present guess, for one API.
    pub fn client(&self, api: Api, model: &str) -> Client {
        let mut client = Client::new(self.target.clone(), api, self.seed);
        client.fix_auth(self.auth);
        client.model = model.to_owned();
        client.base_path = match self.base {
            0 => forgiving_base_path(&self.target.url, api, model),
            other => self.bases[other].clone(),
        };
        // Only a base that the official client can be led to is of use.
        let prefix = api.dialect().client_prefix();
        if !client.base_path.ends_with(prefix) {
            client.base_path.push_str(prefix);
        }
        client
    }

    /// The present guess, for the list of models. Anthropic's list wants that API's headers.
    pub fn list_client(&self) -> Client {
        let is_anthropics = self.auth == Auth::XApiKey;
        let mut client = self.client(Api::Chat, "");
        if is_anthropics {
            client.api = Api::Messages;
        }
        client
    }

    /// Moves on to the next base, and says whether that one is still untried.
    pub fn next_base(&mut self) -> bool {
        self.base = (self.base + 1) % self.bases.len();
        self.base != self.likeliest_base
    }

    /// An API has answered at this base.
    pub fn move_to(&mut self, base: &str) {
        let position = self.bases.iter().position(|known| known == base);
        self.base = position.unwrap_or(self.base);
    }

    /// The header to start another API with.
    pub fn restart_headers(&mut self) -> Auth {
        if let Some(accepted) = self.accepted {
            self.auth = accepted;
            self.refusals = 0;
        }
        self.auth
    }

    pub fn has_accepted_key(&self) -> bool {
        self.accepted.is_some()
    }

    pub fn accept_key(&mut self) {
        self.accepted.get_or_insert(self.auth);
    }

    /// The list of models is at the present base.
    pub fn note_list(&mut self) {
        self.likeliest_base = self.base;
        // Many lists need no key, so one proves the header only if another was refused.
        if self.refusals > 0 {
            self.accept_key();
        }
    }

    /// The three headers are tried one at a time, so a wrong key is refused at most three times.
    pub fn about_key(&mut self, problem: Problem) -> KeyStep {
        let is_upstreams = problem
            .reason
            .is_some_and(|reason| reason.fix() == Fix::Server);
        // LiteLLM 1.108 answers 500 where it finds no key, as it does in a header that it does not read.
        let found_no_key =
            problem.status == Some(500) && self.refusals > 0 && self.accepted.is_none();
        if !(problem.cause == Cause::AuthFailed && !is_upstreams || found_no_key) {
            return KeyStep::Other;
        }
        // The usual header's refusal says the most.
        let first = *self.first_refusal.get_or_insert(problem);
        self.refusals += 1;
        if !self.target.credentials.may_move_key() {
            return KeyStep::Refused(first);
        }
        self.auth = Auth::ALL[(self.auth as usize + 1) % Auth::ALL.len()];
        if self.refusals < Auth::ALL.len() {
            return KeyStep::TryHeader(self.auth);
        }
        self.refusals = 0;
        KeyStep::Refused(first)
    }
}
