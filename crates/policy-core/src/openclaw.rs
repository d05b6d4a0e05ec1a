//! Whether an OpenClaw agent is set to use the endpoint and model that are probed.

use serde_json::Value;

use crate::{Cause, Report, Target, Verdict, target::Url};

/// What text output prints for a config that matches.
pub const CONFIG_MARKER: &str = "OPENCLAW_CONFIG_OK";
/// The sandbox's managed route, whose gateway holds the real key.
const MANAGED_HOST: &str = "inference.local";

names! {
    /// A field of the OpenClaw config. `PROVIDER` stands for the provider's name, which is a value.
    ConfigField {
        Primary = "agents.defaults.model.primary":
            "It must be PROVIDER/MODEL for the probed model; on inference.local the provider is inference.",
        BaseUrl = "models.providers.PROVIDER.baseUrl": "It must be the probed base URL.",
        ApiKey = "models.providers.inference.apiKey": "It must be the gateway's placeholder, never a real key.",
        DirectProvider = "models.providers.deepinfra": "It must be absent, since it goes around the gateway.",
    }
}

/// Passes a config that matches, and gives the report for one that does not.
pub fn check(config: &Value, target: &Target) -> Result<(), Box<Report>> {
    let Some(field) = mismatch(config, target) else {
        return Ok(());
    };
    let report = Report::new(Verdict::Failed, Some(Cause::ConfigMismatch));
    Err(Box::new(
        Report {
            field: Some(field),
            ..report
        }
        .hinted(),
    ))
}

fn mismatch(config: &Value, target: &Target) -> Option<ConfigField> {
    let managed = Url::parse(&target.route.origin, "")
        .is_ok_and(|url| url.host.trim_end_matches('.') == MANAGED_HOST);
    let model = &config["agents"]["defaults"]["model"];
    // OpenClaw takes a bare string as the primary.
    let primary = model
        .as_str()
        .or(model["primary"].as_str())
        .and_then(|primary| primary.trim().split_once('/'));
    let Some((name, _)) = primary
        .filter(|&(name, model)| model == target.ask.model && (!managed || name == "inference"))
    else {
        return Some(ConfigField::Primary);
    };
    let providers = &config["models"]["providers"];
    let provider = &providers[name];
    if !provider["baseUrl"]
        .as_str()
        .is_some_and(|base| is_base_of(base, target))
    {
        Some(ConfigField::BaseUrl)
    } else if managed && provider["apiKey"] != "unused" {
        Some(ConfigField::ApiKey)
    } else if managed && providers.get("deepinfra").is_some() {
        Some(ConfigField::DirectProvider)
    } else {
        None
    }
}

/// The agent's client adds the route to the base as it stands; only Anthropic's adds `/v1` too.
fn is_base_of(base: &str, target: &Target) -> bool {
    let Ok(url) = Url::parse(base, "") else {
        return false;
    };
    let rest = target
        .base_path
        .strip_prefix(url.path.trim_end_matches('/'));
    let versioned_by_client = target.ask.api == crate::Api::Messages && rest == Some("/v1");
    url.origin == target.route.origin && (rest == Some("") || versioned_by_client)
}
