//! A server's list of models, in any of the forms that servers use.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::{
    config::Target,
    diagnose::{Cause, Detail, Problem},
    input::{MAX_ITEMS, nearest},
    json::Fields,
    report::{Model, is_printable_id},
};

const MAX_SUGGESTIONS: usize = 5;
/// Where gateways and hosted providers put a model's window: OpenRouter, LiteLLM and Anthropic, Groq, Mistral, Gemini.
const CATALOGUE_WINDOWS: [&str; 5] = [
    "context_length",
    "max_input_tokens",
    "context_window",
    "max_context_length",
    "inputTokenLimit",
];

/// A context window, and whose word it is.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(super) enum Window {
    /// The engine's own, of what it serves.
    Served(u64),
    /// A catalogue's, which the server behind it may not honour.
    Advertised(u64),
}

#[derive(Clone)]
struct Entry {
    id: String,
    window: Option<Window>,
}

#[derive(Clone, Default)]
pub(super) struct Catalogue {
    /// Only those whose ids may be shown.
    entries: Vec<Entry>,
    position_by_id: BTreeMap<String, usize>,
    pub left_out: usize,
    /// llama.cpp, whose one model answers to any name.
    ignores_names: bool,
    /// Ollama, which tells a loaded model's window at another path.
    pub is_ollamas: bool,
}

impl Catalogue {
    /// Adds one page. This is the one place where server text is let into a report.
    pub fn add(&mut self, page: &Value, target: &Target) -> Result<(), Problem> {
        let items =
            items_of(page).ok_or(Problem::new(Cause::InvalidResponse, Detail::NotThisApi))?;
        if self.entries.len() + self.left_out + items.len() > MAX_ITEMS {
            return Err(Problem::new(Cause::ResponseTooLarge, Detail::ListTooLong));
        }
        let secrets = secrets_of(target);
        for item in items {
            let id = [&item["id"], &item["name"], item]
                .into_iter()
                .find_map(Value::as_str);
            let is_showable = |id: &&str| {
                is_printable_id(id) && !secrets.iter().any(|secret| id.contains(secret))
            };
            let Some(id) = id.filter(is_showable) else {
                self.left_out += 1;
                continue;
            };
            if !self.position_by_id.contains_key(id) {
                self.position_by_id
                    .insert(id.to_owned(), self.entries.len());
                self.entries.push(Entry {
                    id: id.to_owned(),
                    window: window_of(item),
                });
            }
            self.ignores_names |= item["owned_by"] == "llamacpp";
            self.is_ollamas |= item["owned_by"] == "library";
        }
        Ok(())
    }

    pub fn models(&self) -> Vec<Model> {
        let model = |entry: &Entry| Model {
            id: entry.id.clone(),
            context_tokens: entry
                .window
                .map(|(Window::Served(tokens) | Window::Advertised(tokens))| tokens),
        };
        self.entries.iter().map(model).collect()
    }

    /// The model to ask when none is named.
    pub fn only_model(&self) -> Result<String, Problem> {
        let detail = match (&self.entries[..], self.left_out) {
            ([only], 0) => return Ok(only.id.clone()),
            ([], 0) => Detail::NoModels,
            _ => Detail::SeveralModels,
        };
        Err(Problem::new(Cause::ModelNotFound, detail))
    }

    pub fn window(&self, model: &str) -> Option<Window> {
        if let [only] = &self.entries[..]
            && self.ignores_names
        {
            return only.window;
        }
        let position = ids_of(model)
            .iter()
            .find_map(|id| self.position_by_id.get(id))?;
        self.entries[*position].window
    }

    pub fn suggestions(&self, model: &str) -> Vec<String> {
        let ids: Vec<&str> = self.entries.iter().map(|entry| entry.id.as_str()).collect();
        nearest(model, &ids)
            .take(MAX_SUGGESTIONS)
            .map(str::to_owned)
            .collect()
    }
}

/// The ids under which a model may be listed: Gemini lists `models/NAME`, and Ollama `NAME:latest`.
pub(super) fn ids_of(model: &str) -> [String; 3] {
    [
        model.to_owned(),
        format!("models/{model}"),
        format!("{model}:latest"),
    ]
}

fn items_of(page: &Value) -> Option<&[Value]> {
    // Ollama with no model has a `data` of null.
    let is_empty_list = page["object"] == "list" && page["data"].is_null();
    let items = [&page["data"], &page["models"], page]
        .into_iter()
        .find_map(Value::as_array);
    items
        .map(Vec::as_slice)
        .or(is_empty_list.then_some(page.list("data")))
}

fn window_of(item: &Value) -> Option<Window> {
    // A gateway written in Python may give 128000.0.
    let tokens = |value: &Value| {
        value
            .as_f64()
            .map(|tokens| tokens as u64)
            .filter(|&tokens| (1..=u32::MAX.into()).contains(&tokens))
    };
    // llama.cpp's, for one slot; then vLLM's and SGLang's.
    let served = tokens(&item["meta"]["n_ctx"]).or(tokens(&item["max_model_len"]));
    let advertised = CATALOGUE_WINDOWS
        .iter()
        .find_map(|field| tokens(&item[field]));
    served
        .map(Window::Served)
        .or(advertised.map(Window::Advertised))
}

/// What was sent and must not come back in an id. Very short values would match by chance, and hide nothing.
fn secrets_of(target: &Target) -> Vec<String> {
    const SHORTEST_KEY: usize = 4;
    const SHORTEST_OTHER: usize = 8;
    let credentials = &target.credentials;
    let proxy_login = target.route.proxy.iter().flat_map(|proxy| &proxy.login);
    let logins = || credentials.login.iter().chain(proxy_login.clone());
    let keys = credentials
        .key
        .secret
        .iter()
        .cloned()
        .chain(logins().map(|login| login.password.clone()));

    let basic = logins().flat_map(|login| [login.user.clone(), login.basic()]);
    let values = credentials.headers.iter().map(|(_, value)| value.clone());
    // A value such as `Bearer TOKEN` may come back as the token alone.
    let last_word = |value: String| value.rsplit(' ').next().unwrap_or_default().to_owned();
    let others = basic
        .chain(values)
        .map(last_word)
        .chain(target.url.query_values());

    let keys = keys.filter(|key| key.len() >= SHORTEST_KEY);
    keys.chain(others.filter(|other| other.len() >= SHORTEST_OTHER))
        .collect()
}
