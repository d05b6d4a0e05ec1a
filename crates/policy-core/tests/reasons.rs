//! What holds of every reason and hint, whoever adds it.

use std::{collections::BTreeSet, fs};

use policy_core::{Audience, Explanation, Reason, TargetSpec, ffi, read_json};
use serde_json::{Value, json};

/// Flags of llama.cpp and vLLM, which are the same for every reader.
const SERVERS_FLAGS: &[&str] = &[
    "--jinja",
    "--chat-template",
    "--max-model-len",
    "--enable-auto-tool-choice",
    "--tool-call-parser",
];

fn conformance_cases() -> Vec<Value> {
    let files = fs::read_dir("../../tests/conformance/cases").unwrap();
    let topics = files.map(|file| fs::read(file.unwrap().path()).unwrap());
    let cases = topics.map(|text| serde_json::from_slice::<Value>(&text).unwrap()["cases"].take());
    cases
        .flat_map(|list| list.as_array().unwrap().clone())
        .collect()
}

/// Gathers each name under a key `reason` or `warnings`, at any depth.
fn gather_reasons<'a>(key: &str, expected: &'a Value, names: &mut BTreeSet<&'a str>) {
    match expected {
        Value::String(name) if key == "reason" || key == "warnings" => {
            names.insert(name);
        }
        Value::Array(items) => items
            .iter()
            .for_each(|item| gather_reasons(key, item, names)),
        Value::Object(fields) => fields
            .iter()
            .for_each(|(key, value)| gather_reasons(key, value, names)),
        _ => {}
    }
}

#[test]
fn every_reason_has_a_conformance_case() {
    let cases = conformance_cases();
    let mut expected = BTreeSet::new();
    for case in cases.iter().filter(|case| case["call"] != "explain") {
        gather_reasons("", &case["expect"], &mut expected);
    }
    let names = Reason::all().map(Reason::name);
    let missing: Vec<_> = names.filter(|name| !expected.contains(name)).collect();
    assert!(missing.is_empty(), "no case expects {missing:?}");
}

#[test]
fn every_reason_has_a_row_in_the_docs() {
    let page = fs::read_to_string("../../docs/causes.md").unwrap();
    for name in Reason::all().map(Reason::name) {
        assert!(
            page.contains(&format!("\n| `{name}` | ")),
            "{name}: run `cargo xtask codegen`"
        );
    }
}

/// Every fixed hint, and those that gain a sentence about a key, a proxy or a wait.
fn hints(audience: Audience) -> Vec<String> {
    let fixed = Explanation::all(audience).into_iter();
    let mut hints: Vec<_> = fixed.filter_map(|one| one.hint).collect();
    let environments = [
        json!({}),
        json!({ "OPENAI_API_KEY": "k" }),
        json!({ "http_proxy": "http://proxy.test" }),
    ];
    for env in environments {
        for status in [401, 403, 500, 503] {
            let steps = [json!({ "status": status, "forever": true })];
            let scenario = json!({ "url": "http://localhost", "env": env, "steps": steps });
            let arguments = json!(["wait", scenario, audience]).to_string();
            let report: Value =
                serde_json::from_str(&ffi::call("simulate", &arguments).unwrap()).unwrap();
            hints.push(report["hint"].as_str().unwrap().to_owned());
        }
    }
    hints
}

/// Whether a target takes this option, such as `maxTokens` or `policy.deadline`.
fn is_option(path: &str) -> bool {
    let nest = |inner, key: &str| json!({ key: inner });
    let options = path.rsplit('.').fold(Value::Null, nest);
    read_json::<TargetSpec>(&options.to_string()).is_ok()
}

#[test]
fn no_hint_names_what_its_reader_cannot_set() {
    assert!(is_option("policy.deadline") && !is_option("deadline"));
    for audience in [Audience::Node, Audience::File] {
        for (hint, for_cli) in hints(audience).into_iter().zip(hints(Audience::Cli)) {
            let words = hint.split(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '_');
            for flag in words.filter(|word| word.starts_with("--")) {
                assert!(SERVERS_FLAGS.contains(&flag), "{flag} in: {hint}");
            }
            assert!(
                !hint.contains("inferprobe ") && !hint.contains("INFERPROBE_"),
                "{hint}"
            );
            let quoted = hint.split('`').skip(1).step_by(2);
            // What is quoted for every reader is a field of the API, or a server's command.
            let is_ours = |text: &&str| !for_cli.contains(&format!("`{text}`"));
            let is_name = |text: &&str| !text.contains([' ', '(']);
            for option in quoted.filter(is_ours).filter(is_name) {
                let is_of_a_file = audience == Audience::File && option.starts_with("defaults");
                assert!(is_option(option) || is_of_a_file, "{option} in: {hint}");
                assert!(audience == Audience::Node || option != "apiKey", "{hint}");
            }
            assert!(
                audience == Audience::Node || !hint.contains("()`"),
                "{hint}"
            );
        }
    }
}

#[test]
fn no_hint_has_an_unfilled_template() {
    for hint in Audience::ALL.iter().flat_map(|&audience| hints(audience)) {
        assert!(!hint.contains(['{', '}', '|']), "{hint}");
    }
}

#[test]
fn a_hint_speaks_of_the_key_only_where_it_may_be_at_fault_and_then_once() {
    let mentions = |env: Value, status: u16, message: &str| {
        let reply = json!({ "status": status, "body": { "error": message } });
        let arguments = json!([reply, { "env": env }]).to_string();
        ffi::call("classify", &arguments)
            .unwrap()
            .matches(" was sent")
            .count()
    };
    let key = || json!({ "INFERPROBE_API_KEY": "key" });
    assert_eq!(mentions(key(), 401, ""), 1);
    assert_eq!(mentions(json!({}), 401, ""), 1);
    assert_eq!(mentions(json!({}), 500, ""), 1);
    assert_eq!(mentions(key(), 500, ""), 0);
    assert_eq!(mentions(json!({}), 404, ""), 0);
    assert_eq!(mentions(key(), 401, "litellm.AuthenticationError"), 0);
}
