//! Whether an OpenClaw agent is set to use the endpoint and model that are probed.

use serde_json::Value;

use crate::{
    config::Target,
    diagnose::{Cause, ConfigField},
    policy::Verdict,
    report::Report,
    route::Url,
};

/// What text output prints for a config that matches.
pub const CONFIG_MARKER: &str = "OPENCLAW_CONFIG_OK";
/// The sandbox's managed route, whose gateway holds the real key.
const MANAGED_HOST: &str = "inference.local";

/// Passes a config that matches, and gives the report for one that does not.
pub fn check(config: &Value, target: &Target) -> Result<(), Box<Report>> {
    let Some(field) = mismatch(config, target) else {
        return Ok(());
    };
    let mut report = Report {
        field: Some(field),
        ..Report::new(Verdict::Failed, Some(Cause::ConfigMismatch))
    };
    report.advise(target.audience);
    Err(Box::new(report))
}

fn mismatch(config: &Value, target: &Target) -> Option<ConfigField> {
    let managed = target.url.host().trim_end_matches('.') == MANAGED_HOST;
    let model = &config["agents"]["defaults"]["model"];
    // OpenClaw takes a bare string as the primary.
    let primary = model
        .as_str()
        .or(model["primary"].as_str())
        .and_then(|primary| primary.trim().split_once('/'));
    let Some((name, _)) = primary.filter(|&(name, model)| {
        Some(model) == target.model() && (!managed || name == "inference")
    }) else {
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
    let Ok(url) = Url::exact(base) else {
        return false;
    };
    let probed = target.base_path(target.api(), target.model().unwrap_or_default());
    let path_fits =
        url.path() == probed || crate::dialect::client_base_path(&url, target.api()) == probed;
    url.origin() == target.route.origin && path_fits
}
