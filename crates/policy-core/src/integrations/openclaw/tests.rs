use serde_json::{Value, json};

use super::verify;
use crate::{
    config::{Host, Target, TargetSpec, Task},
    diagnose::{
        Audience,
        ConfigField::{self, AgentModel, Api, ApiKey, BaseUrl, DirectProvider, Primary},
    },
    route::Env,
};

const BASE: &str = "https://h.test/v1";

/// The field that is wrong, for a probe of the model `org/m` at `url`, with `HOST=h.test`.
fn mismatch_at(url: &str, config: &Value) -> Option<ConfigField> {
    let env = Env::from([("HOST".to_owned(), "h.test".to_owned())]);
    let spec = TargetSpec {
        url: Some(url.to_owned()),
        model: Some("org/m".to_owned()),
        ..TargetSpec::default()
    };
    let target = Target::resolve(Task::Check, &spec, &Host::new(Env::new(), Audience::Cli));
    verify(config, &env, &target.unwrap()).err()?.field
}

fn config(primary: &str, providers: Value) -> Value {
    json!({
        "agents": { "defaults": { "model": { "primary": primary } } },
        "models": { "providers": providers },
    })
}

/// A config with the one provider `p`.
fn with_provider(provider: Value) -> Value {
    config("p/org/m", json!({ "p": provider }))
}

#[test]
fn a_name_may_be_an_alias_or_carry_a_profile() {
    let named = |name| {
        let mut config = config(name, json!({ "P": { "baseUrl": BASE } }));
        config["agents"]["defaults"]["models"] =
            json!({ "p/org/m": { "alias": "Fast" }, "p/other": { "alias": "slow" } });
        mismatch_at(BASE, &config)
    };
    for name in [
        "p/org/m",
        " P/org/m ",
        "p/org/m@work",
        "fast",
        "FAST@work",
        "p/fast",
    ] {
        assert_eq!(named(name), None, "{name}");
    }
    for name in ["slow", "q/fast", "p/org/M", "org/m", "p/org/m@q4_0", ""] {
        assert_eq!(named(name), Some(Primary), "{name}");
    }
}

#[test]
fn a_bare_id_belongs_to_the_only_provider_that_lists_it() {
    let spec = TargetSpec {
        url: Some(BASE.to_owned()),
        model: Some("m".to_owned()),
        ..TargetSpec::default()
    };
    let host = Host::new(Env::new(), Audience::Cli);
    let target = Target::resolve(Task::Check, &spec, &host).unwrap();
    let listing = |id| json!({ "baseUrl": BASE, "models": [{ "id": id }] });
    let passes = |providers| verify(&config("m", providers), &host.env, &target).is_ok();
    assert!(passes(json!({ "p": listing("m"), "q": listing("other") })));
    assert!(passes(json!({ "p": listing("m"), "q": listing("M") })));
    assert!(!passes(json!({ "p": listing("m"), "q": listing("m") })));
    assert!(!passes(json!({ "p": listing("other") })));
}

#[test]
fn the_default_agents_own_model_counts() {
    let with_agents = |primary, key: &str, agents| {
        let mut config = config(primary, json!({ "p": { "baseUrl": BASE } }));
        config["agents"][key] = agents;
        mismatch_at(BASE, &config)
    };
    let entries = |agents| with_agents("p/org/m", "entries", agents);
    let other = json!({ "model": { "primary": "p/other" } });
    assert_eq!(entries(json!({ "a": other })), Some(AgentModel));
    assert_eq!(entries(json!({ "a": other, "b": {} })), Some(AgentModel));
    assert_eq!(entries(json!({ "a": other, "main": {} })), None);
    assert_eq!(
        entries(json!({ "main": other, "b": { "default": true } })),
        None
    );
    assert_eq!(
        entries(json!({ "a": { "model": { "fallbacks": ["p/other"] } } })),
        None
    );
    let list = json!([{ "id": "a", "model": "p/org/m" }]);
    assert_eq!(with_agents("p/other", "list", list), None);
}

#[test]
fn the_api_must_be_the_probed_one() {
    let speaking = |api: Value, route| {
        let config = with_provider(json!({ "baseUrl": BASE, "api": api }));
        mismatch_at(&format!("{BASE}/{route}"), &config)
    };
    assert_eq!(speaking(Value::Null, "chat/completions"), None);
    assert_eq!(speaking(Value::Null, "responses"), Some(Api));
    assert_eq!(speaking("openai-responses".into(), "responses"), None);
    assert_eq!(speaking("anthropic-messages".into(), "messages"), None);
    assert_eq!(
        speaking("google-generative-ai".into(), "chat/completions"),
        Some(Api)
    );
    let models = json!([{ "id": "org/m", "api": "openai-responses" }]);
    let overridden = with_provider(json!({ "baseUrl": BASE, "models": models }));
    assert_eq!(mismatch_at(BASE, &overridden), Some(Api));
}

#[test]
fn only_ollama_and_messages_may_leave_out_the_version() {
    let at =
        |base, api, url| mismatch_at(url, &with_provider(json!({ "baseUrl": base, "api": api })));
    assert_eq!(
        at("https://h.test:443/v1/", "openai-completions", BASE),
        None
    );
    assert_eq!(at("https://h.test", "ollama", BASE), None);
    assert_eq!(
        at(
            "https://h.test",
            "anthropic-messages",
            "https://h.test/v1/messages"
        ),
        None
    );
    for base in [
        "https://h.test",
        "http://h.test/v1",
        "https://h.test/v2",
        "nonsense",
    ] {
        assert_eq!(
            at(base, "openai-completions", BASE),
            Some(BaseUrl),
            "{base}"
        );
    }
}

#[test]
fn a_built_in_provider_needs_no_entry() {
    let config = config("ollama/org/m", json!({}));
    assert_eq!(mismatch_at("http://127.0.0.1:11434", &config), None);
    assert_eq!(mismatch_at(BASE, &config), Some(BaseUrl));
}

#[test]
fn variables_come_from_the_environment_and_then_from_the_config() {
    let at = |base| {
        let mut config = with_provider(json!({ "baseUrl": base }));
        config["env"] = json!({ "HOST": "other.test", "vars": { "VERSION": "v1", "low": "v1" } });
        mismatch_at(BASE, &config)
    };
    assert_eq!(at("https://${HOST}/${VERSION}"), None);
    for base in [
        "https://$${HOST}/v1",
        "https://h.test/v1${UNSET}",
        "https://h.test/${low}",
    ] {
        assert_eq!(at(base), Some(BaseUrl), "{base}");
    }
}

#[test]
fn the_managed_host_has_rules_of_its_own() {
    let url = "https://inference.local/v1";
    let keyed = |key| json!({ "baseUrl": url, "apiKey": key });
    let managed = |primary, providers| mismatch_at(url, &config(primary, providers));
    let name = "inference/org/m";
    assert_eq!(managed(name, json!({ "inference": keyed("unused") })), None);
    assert_eq!(
        managed("p/org/m", json!({ "p": keyed("unused") })),
        Some(Primary)
    );
    assert_eq!(
        managed(name, json!({ "inference": keyed("sk") })),
        Some(ApiKey)
    );
    let both = json!({ "inference": keyed("unused"), "deepinfra": {} });
    assert_eq!(managed(name, both), Some(DirectProvider));
}
