//! Whether an OpenClaw agent is set to use the endpoint and model that are probed.

mod model;
mod provider;
mod variables;

use serde_json::Value;

use self::{
    model::{Catalog, fields, items},
    provider::Endpoint,
    variables::Variables,
};
use crate::{
    config::Target,
    diagnose::{Cause, ConfigField},
    policy::Verdict,
    report::Report,
    route::Env,
};

/// What text output prints for a config that matches.
pub const CONFIG_MARKER: &str = "OPENCLAW_CONFIG_OK";
/// The sandbox's managed route, whose gateway holds the real key.
const MANAGED_HOST: &str = "inference.local";
const MANAGED_PROVIDER: &str = "inference";
const MANAGED_KEY: &str = "unused";
/// A provider that goes around the gateway.
const DIRECT_PROVIDER: &str = "deepinfra";

/// Passes a config that matches, and gives the report for one that does not. `env` fills in its `${NAME}`s.
pub fn verify(config: &Value, env: &Env, target: &Target) -> Result<(), Box<Report>> {
    let variables = Variables {
        env,
        inline: &config["env"],
    };
    let mut agents = agents_that_count(config).into_iter();
    let Some(field) = agents.find_map(|agent| mismatch(config, agent, variables, target)) else {
        return Ok(());
    };
    let mut report = Report {
        field: Some(field),
        ..Report::new(Verdict::Failed, Some(Cause::ConfigMismatch))
    };
    report.advise(target.audience);
    Err(Box::new(report))
}

/// The default agent; or every agent, if nothing tells which one that is.
fn agents_that_count(config: &Value) -> Vec<&Value> {
    let roster = &config["agents"];
    let entries = fields(&roster["entries"]).map(|(id, agent)| (id.as_str(), agent));
    // Older configs have a list in place of `entries`.
    let listed =
        items(&roster["list"]).map(|agent| (agent["id"].as_str().unwrap_or_default(), agent));
    let agents: Vec<_> = entries.chain(listed).collect();
    let named = |name: &str| agents.iter().find(|(id, _)| id.eq_ignore_ascii_case(name));
    let marked = agents.iter().find(|(_, agent)| agent["default"] == true);
    let system = || named(roster["defaults"]["systemAgent"]["agentId"].as_str()?);
    match marked.or_else(system).or_else(|| named("main")) {
        Some(&(_, agent)) => vec![agent],
        None if agents.is_empty() => vec![&Value::Null],
        None => agents.iter().map(|&(_, agent)| agent).collect(),
    }
}

fn mismatch(
    config: &Value,
    agent: &Value,
    variables: Variables,
    target: &Target,
) -> Option<ConfigField> {
    // A bare string stands for the primary.
    let primary = |model: &Value| {
        variables
            .text(model)
            .or_else(|| variables.text(&model["primary"]))
    };
    let (name, field) = match primary(&agent["model"]) {
        Some(name) => (Some(name), ConfigField::AgentModel),
        None => (
            primary(&config["agents"]["defaults"]["model"]),
            ConfigField::Primary,
        ),
    };
    let Some(name) = name else {
        return Some(field);
    };
    let model = Catalog::new(config, agent, variables).resolve(&name);
    let is_managed = target.url.host().trim_end_matches('.') == MANAGED_HOST;
    if target.model() != Some(&model.id) || (is_managed && model.provider != MANAGED_PROVIDER) {
        return Some(field);
    }
    let endpoint = Endpoint::of(&model, config, variables);
    let key = variables.text(&provider::entry(config, &model.provider)["apiKey"]);
    if !endpoint.speaks(target.api()) {
        Some(ConfigField::Api)
    } else if !endpoint.is_at(target, &model.id) {
        Some(ConfigField::BaseUrl)
    } else if is_managed && key.as_deref() != Some(MANAGED_KEY) {
        Some(ConfigField::ApiKey)
    } else if is_managed && !provider::entry(config, DIRECT_PROVIDER).is_null() {
        Some(ConfigField::DirectProvider)
    } else {
        None
    }
}

#[cfg(test)]
mod tests;
