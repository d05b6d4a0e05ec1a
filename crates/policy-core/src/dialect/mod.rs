//! All that differs between APIs: paths, keys, request bodies, replies, streams and second turns.
//!
//! A new API is a module that implements [`Dialect`], and its two lines in this file.

mod assembly;
mod base;
pub(crate) mod chat;
pub(crate) mod clients;
mod messages;
mod optional;
mod prompt;
mod responses;
mod stop;
mod turn;

pub(crate) use assembly::{Assembler, Event, Notes, StreamState};
pub(crate) use base::{client_base_path, forgiving_base_path, stem};
pub(crate) use prompt::{Prompt, Tool};
use serde_json::Value;
pub(crate) use stop::Stop;
pub(crate) use turn::{Call, Turn};

use crate::{
    diagnose::Problem,
    route::{Auth, Url, Vendor},
};

names! {
    /// The API that the endpoint speaks.
    Api {
        Chat = "chat": "OpenAI chat completions.",
        Responses = "responses": "OpenAI Responses.",
        Messages = "messages": "Anthropic Messages.",
    }
}

impl Api {
    pub(crate) fn dialect(self) -> &'static dyn Dialect {
        match self {
            Self::Chat => &chat::Chat,
            Self::Responses => &responses::Responses,
            Self::Messages => &messages::Messages,
        }
    }

    /// The API whose full route the URL ends in.
    pub(crate) fn of_url(url: &Url) -> Option<Self> {
        let mut apis = Self::ALL.iter().copied();
        apis.find(|api| url.path().ends_with(api.dialect().route()))
    }

    /// The first API of the vendor whose own host this is, or else chat.
    pub(crate) fn of_vendor(url: &Url) -> Self {
        let origin = url.origin();
        let mut apis = Self::ALL.iter().copied();
        apis.find(|api| api.dialect().vendor().origin == origin)
            .unwrap_or(Self::Chat)
    }

    /// The API that a reply, or the first event of a stream, belongs to.
    pub(crate) fn of_reply(json: &Value) -> Option<Self> {
        Self::ALL
            .iter()
            .copied()
            .find(|api| api.dialect().recognises(json))
    }

    /// The variable that the API's official client takes its base URL from.
    pub fn base_variable(self) -> &'static str {
        self.dialect().vendor().base_variable
    }

    /// The variable that the API's official client takes its key from, to send it as `auth` says.
    pub fn key_variable(self, auth: Auth) -> &'static str {
        let variables = self.dialect().vendor().key_variables;
        let special = variables
            .iter()
            .find(|variable| variable.auth == Some(auth));
        special.unwrap_or(&variables[0]).name
    }
}

pub(crate) trait Dialect: Sync {
    /// What follows the base in a request's path.
    fn route(&self) -> &'static str;

    /// Whose clients and variables are the official ones.
    fn vendor(&self) -> &'static Vendor;

    /// What the official client puts between the base URL that it is given and the route.
    fn client_prefix(&self) -> &'static str {
        ""
    }

    /// The base path on an Azure resource, for a URL that names none.
    fn azure_base_path(&self, url: &Url, model: &str) -> String;

    /// The header that carries the key, unless the user chooses.
    fn usual_auth(&self, url: &Url) -> Auth {
        if url.is_azure() {
            Auth::ApiKey
        } else {
            Auth::Bearer
        }
    }

    /// The headers that every request of this API has.
    fn headers(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    /// The names of the token cap, in the order to try them.
    fn cap_fields(&self, model: &str) -> &'static [&'static str];

    /// The fields of a request that hold the conversation and the tools.
    fn body(&self, prompt: &Prompt) -> Value;

    /// Whether a reply, or the first event of a stream, is this API's.
    fn recognises(&self, json: &Value) -> bool;

    /// Reads a whole reply, as it was sent or as [`Dialect::assembler`] built it.
    fn read(&self, reply: &Value) -> Result<Turn, Problem>;

    fn assembler(&self) -> Box<dyn Assembler>;

    /// The model's turn as the provider demands it back, and then `result` for each of its calls.
    fn hand_back(&self, turn: &Turn, result: &str) -> Vec<Value>;
}
