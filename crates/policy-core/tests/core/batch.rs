//! Lists of targets.

use policy_core::{
    InputError, Strings, Target, Verdict,
    batch::{Overrides, Targets},
};
use serde_json::{Value, json};

use crate::support::read;

fn resolve(list: Value) -> Result<Vec<Target>, InputError> {
    let env = [
        ("SHARED", "s"),
        ("OWN", "o"),
        ("INFERPROBE_API_KEY", "ambient"),
        ("OPENAI_BASE_URL", "localhost"),
    ];
    let list: Targets = read(&list);
    list.ensure_no_keys()?;
    list.resolve(
        &Overrides::default(),
        &Strings(env.map(|(name, value)| (name.into(), value.into())).into()),
    )
}

#[test]
fn the_defaults_key_goes_only_to_the_defaults_url() {
    let targets = resolve(json!({
        "defaults": { "url": "https://a.test", "model": "m", "apiKeyEnv": "SHARED" },
        "targets": [
            { "name": "inherits" },
            { "name": "same", "url": "https://a.test" },
            { "name": "own", "apiKeyEnv": "OWN" },
            { "name": "elsewhere", "url": "https://b.test" },
        ],
    }));
    let key = |target: &Target| {
        target
            .headers
            .iter()
            .find(|(name, _)| name == "authorization")
            .map(|(_, key)| key.to_string())
    };
    let keys: Vec<String> = targets
        .unwrap()
        .iter()
        .map(|target| key(target).unwrap_or_default())
        .collect();
    assert_eq!(keys, ["Bearer s", "Bearer s", "Bearer o", ""]);
}

#[test]
fn an_error_names_the_place_where_its_field_was_written() {
    let field = |defaults: Value, second: Value| {
        let first = json!({ "name": "a", "url": "localhost", "model": "m" });
        resolve(json!({ "defaults": defaults, "targets": [second, first] }))
            .err()
            .unwrap()
            .field()
            .to_owned()
    };
    let (url, b) = ("localhost/v1/messages", json!({ "name": "b" }));
    assert_eq!(field(json!({ "model": "m" }), b.clone()), "targets[0].url");
    assert_eq!(
        field(json!({ "model": "m", "url": url }), json!({ "name": "a" })),
        "targets[1].name"
    );
    assert_eq!(
        field(
            json!({ "model": "m", "url": url }),
            json!({ "name": "b", "url": "" })
        ),
        "targets[0].url"
    );
    assert_eq!(
        field(json!({}), json!({ "apiKey": "k" })),
        "targets[0].apiKey"
    );
    let wrong = json!({ "url": "", "model": "", "api": "chat", "apiKey": "k", "apiKeyEnv": "UNSET", "headers": { "": "" }, "headerEnv": { "": "" } });
    for (name, value) in wrong.as_object().unwrap() {
        let mut defaults = json!({ "model": "m", "url": url });
        defaults[name] = value.clone();
        assert_eq!(field(defaults, b.clone()), format!("defaults.{name}"));
    }
}

#[test]
fn failed_is_worse_than_not_ready() {
    assert_eq!(Verdict::Ready.worse(Verdict::NotReady), Verdict::NotReady);
    assert_eq!(Verdict::Failed.worse(Verdict::NotReady), Verdict::Failed);
}

#[test]
fn concurrency_fits_the_files_that_are_free() {
    use policy_core::batch::{affordable, files_needed};
    assert_eq!(
        [0, files_needed(50) - 1, files_needed(50), u64::MAX].map(|free| affordable(50, free)),
        [1, 49, 50, 50]
    );
}
