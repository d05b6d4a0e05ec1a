//! Where OpenClaw sends a model's requests, and in which API.

use serde_json::Value;

use super::{
    model::{ModelRef, fields, items},
    variables::Variables,
};
use crate::{config::Target, dialect::Api, route::Url};

const CHAT: &str = "openai-completions";
const RESPONSES: &str = "openai-responses";
const AZURE_RESPONSES: &str = "azure-openai-responses";
const MESSAGES: &str = "anthropic-messages";
/// Ollama's own API, which lives beside the three that are probed.
const OLLAMA: &str = "ollama";

/// A provider that needs no entry in the config.
struct BuiltIn {
    name: &'static str,
    base_url: &'static str,
    api: &'static str,
}

#[rustfmt::skip]
const BUILT_IN: &[BuiltIn] = &[
    BuiltIn { name: "openai", base_url: "https://api.openai.com/v1", api: RESPONSES },
    BuiltIn { name: "anthropic", base_url: "https://api.anthropic.com", api: MESSAGES },
    BuiltIn { name: "openrouter", base_url: "https://openrouter.ai/api/v1", api: CHAT },
    BuiltIn { name: "ollama", base_url: "http://127.0.0.1:11434", api: OLLAMA },
];

/// The entry of `models.providers` with this name in any case, or null.
pub(super) fn entry<'a>(config: &'a Value, name: &str) -> &'a Value {
    let mut providers = fields(&config["models"]["providers"]);
    let found = providers.find(|(key, _)| key.trim().eq_ignore_ascii_case(name));
    found.map_or(&Value::Null, |(_, entry)| entry)
}

pub(super) struct Endpoint {
    base_url: Option<String>,
    api: String,
}

impl Endpoint {
    /// A model's own `baseUrl` and `api` stand over its provider's.
    pub fn of(model: &ModelRef, config: &Value, variables: Variables) -> Self {
        let provider = entry(config, &model.provider);
        let is_this_model =
            |listed: &&Value| variables.text(&listed["id"]).as_ref() == Some(&model.id);
        let listed = items(&provider["models"]).find(is_this_model);
        let setting = |name: &str| {
            let own = listed.and_then(|listed| variables.text(&listed[name]));
            own.or_else(|| variables.text(&provider[name]))
        };
        let built_in = BUILT_IN.iter().find(|known| known.name == model.provider);
        Self {
            base_url: setting("baseUrl").or(built_in.map(|known| known.base_url.to_owned())),
            api: setting("api").unwrap_or(built_in.map_or(CHAT, |known| known.api).to_owned()),
        }
    }

    pub fn speaks(&self, api: Api) -> bool {
        match &*self.api {
            CHAT => api == Api::Chat,
            RESPONSES | AZURE_RESPONSES => api == Api::Responses,
            MESSAGES => api == Api::Messages,
            OLLAMA => true,
            _ => false,
        }
    }

    pub fn is_at(&self, target: &Target, model: &str) -> bool {
        let Some(Ok(url)) = self.base_url.as_deref().map(Url::exact) else {
            return false;
        };
        let base_path = match &*self.api {
            // For these two OpenClaw takes a base with or without the version.
            MESSAGES | OLLAMA => [url.path().trim_suffix("/v1"), "/v1"].concat(),
            _ => url.path().to_owned(),
        };
        url.origin() == target.route.origin && base_path == target.base_path(target.api(), model)
    }
}
