//! Which OpenClaw configs use what is probed.

use policy_core::{
    Cause, PolicySpec, Verdict,
    openclaw::{ConfigField, check},
};
use serde_json::{Value, json};

use crate::support::target;

fn mismatch(url: &str, primary: &str, providers: Value) -> Option<ConfigField> {
    let config = json!({ "agents": { "defaults": { "model": { "primary": primary } } }, "models": { "providers": providers } });
    let report = check(
        &config,
        &target(
            &json!({ "url": url, "model": "org/m" }),
            PolicySpec::default(),
        ),
    )
    .err()?;
    assert_eq!(
        (report.verdict, report.cause),
        (Verdict::Failed, Some(Cause::ConfigMismatch))
    );
    report.field
}

#[test]
fn the_managed_host_has_rules_of_its_own() {
    let url = "https://inference.local/v1";
    let provider = |key| json!({ "baseUrl": url, "apiKey": key });
    assert_eq!(
        mismatch(
            url,
            "inference/org/m",
            json!({ "inference": provider("unused") })
        ),
        None
    );
    assert_eq!(
        mismatch(url, "own/org/m", json!({ "own": provider("unused") })),
        Some(ConfigField::Primary)
    );
    assert_eq!(
        mismatch(
            url,
            "inference/org/m",
            json!({ "inference": provider("sk") })
        ),
        Some(ConfigField::ApiKey)
    );
    let both = json!({ "inference": provider("unused"), "deepinfra": {} });
    assert_eq!(
        mismatch(url, "inference/org/m", both),
        Some(ConfigField::DirectProvider)
    );
}

#[test]
fn any_host_needs_the_model_and_the_base_url() {
    let own = |base| json!({ "own": { "baseUrl": base }, "deepinfra": {} });
    assert_eq!(
        mismatch("https://h.test", "own/org/m", own("https://h.test/v1/")),
        None
    );
    assert_eq!(
        mismatch(
            "https://h.test/v1/messages",
            "own/org/m",
            own("https://h.test")
        ),
        None
    );
    assert_eq!(
        mismatch("https://h.test", "own/m", own("https://h.test/v1")),
        Some(ConfigField::Primary)
    );
    for base in [
        "https://h.test",
        "http://h.test/v1",
        "https://h.test/v2",
        "nonsense",
    ] {
        assert_eq!(
            mismatch("https://h.test", "own/org/m", own(base)),
            Some(ConfigField::BaseUrl)
        );
    }
}
