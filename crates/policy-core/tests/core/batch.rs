//! Lists of targets.

use policy_core::{batch, *};
use serde_json::{Value, json};

use crate::support::read;

fn resolve_under(overrides: &Overrides, list: Value) -> Result<Vec<Target>, InputError> {
    let env = json!({ "SHARED": "s", "OWN": "o", "INFERPROBE_API_KEY": "ambient", "OPENAI_BASE_URL": "localhost" });
    let host = Host {
        key_files: read(&json!({ "/run/key": "f\n" })),
        ..Host::new(read(&env), Audience::File)
    };
    let list: Targets = read(&list);
    list.ensure_no_keys()?;
    list.resolve(overrides, &host)
}

fn resolve(list: Value) -> Result<Vec<Target>, InputError> {
    resolve_under(&Overrides::default(), list)
}

/// The value that each target sends in one header, or nothing.
fn sent(targets: &[Target], header: &str) -> Vec<String> {
    let value = |target| {
        let mut headers = Machine::new(target, 0).request().headers.into_iter();
        headers
            .find(|(name, _)| name == header)
            .unwrap_or_default()
            .1
    };
    targets.iter().map(value).collect()
}

#[test]
fn the_defaults_key_goes_only_to_the_defaults_url() {
    let targets = resolve(json!({
        "defaults": { "url": "https://a.test/v1", "model": "m", "apiKeyEnv": "SHARED" },
        "targets": [
            { "name": "inherits" },
            { "name": "slash", "url": "HTTPS://a.test:443/v1/" },
            { "name": "route", "url": "https://a.test/v1/responses" },
            { "name": "own", "apiKeyEnv": "OWN" },
            { "name": "file", "apiKeyFile": "/run/key" },
            { "name": "other path", "url": "https://a.test/team/v1" },
            { "name": "other host", "url": "https://b.test/v1" },
        ],
    }));
    let keys = [
        "Bearer s", "Bearer s", "Bearer s", "Bearer o", "Bearer f", "", "",
    ];
    assert_eq!(sent(&targets.unwrap(), "authorization"), keys);
}

#[test]
fn a_targets_headers_join_the_default_ones() {
    let targets = resolve(json!({
        "defaults": { "url": "localhost", "headers": { "x-a": "1" }, "headerEnv": { "X-B": "SHARED" } },
        "targets": [{ "model": "adds", "headers": { "x-c": "3" } }, { "model": "replaces", "headers": { "x-b": "2" } }],
    }));
    let targets = targets.unwrap();
    assert_eq!(sent(&targets, "x-a"), ["1", "1"]);
    assert_eq!(sent(&targets, "x-b"), ["s", "2"]);
    assert_eq!(sent(&targets, "x-c"), ["3", ""]);
}

#[test]
fn a_target_is_called_after_its_model_and_may_have_several() {
    let targets = resolve(json!({
        "defaults": { "url": "localhost" },
        "targets": [{ "model": "a" }, { "models": ["b", " c "] }, { "name": "eu", "models": ["a"] }],
    }));
    let names: Vec<_> = targets
        .unwrap()
        .into_iter()
        .map(|target| target.name.unwrap())
        .collect();
    assert_eq!(names, ["a", "b", "c", "eu/a"]);
}

#[test]
fn an_error_names_the_place_where_its_field_was_written() {
    let field = |defaults: Value, first: Value| {
        let second = json!({ "name": "a", "url": "localhost", "model": "m" });
        resolve(json!({ "defaults": defaults, "targets": [first, second] }))
            .err()
            .unwrap()
            .field()
    };
    let usual = json!({ "model": "m", "url": "localhost/v1/messages" });
    assert_eq!(field(json!({ "model": "m" }), json!({})), "targets[0].url");
    assert_eq!(
        field(usual.clone(), json!({ "name": "a" })),
        "targets[1].name"
    );
    assert_eq!(field(usual.clone(), json!({ "url": "" })), "targets[0].url");
    assert_eq!(
        field(json!({}), json!({ "apiKey": "k" })),
        "targets[0].apiKey"
    );
    let wrong = json!({
        "url": "", "model": "", "api": "chat", "apiKey": "k", "apiKeyEnv": "UNSET", "apiKeyFile": "absent",
        "headers": { "": "" }, "headerEnv": { "": "" }, "maxTokens": 0,
    });
    for (name, value) in wrong.as_object().unwrap() {
        let mut defaults = usual.clone();
        defaults[name] = value.clone();
        assert_eq!(
            field(defaults, json!({ "name": "b" })),
            format!("defaults.{name}")
        );
    }
}

#[test]
fn an_error_blames_the_flag_or_the_policy_file_that_set_the_value() {
    let list =
        json!({ "targets": [{ "url": "localhost", "model": "m", "policy": { "deadline": 5 } }] });
    let blamed = |base_policy: Value, top: Value| {
        let overrides = Overrides {
            base_policy: read(&base_policy),
            top: read(&top),
        };
        let error = resolve_under(&overrides, list.clone()).err().unwrap();
        (error.layer(), error.field())
    };
    let flag = blamed(json!({}), json!({ "policy": { "deadline": 0 } }));
    assert_eq!(flag, (Layer::Flags, "policy.deadline".into()));
    assert_eq!(
        blamed(json!({ "jitter": 2 }), json!({})),
        (Layer::BasePolicy, "jitter".into())
    );
}

#[test]
fn failed_is_worse_than_not_ready() {
    assert_eq!(Verdict::Ready.worse(Verdict::NotReady), Verdict::NotReady);
    assert_eq!(Verdict::Failed.worse(Verdict::NotReady), Verdict::Failed);
}

#[test]
fn concurrency_fits_the_files_that_are_free() {
    let needed = batch::files_needed(50);
    let affordable = [0, needed - 1, needed, u64::MAX].map(|free| batch::affordable(50, free));
    assert_eq!(affordable, [1, 49, 50, 50]);
}
