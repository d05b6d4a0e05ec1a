//! The conformance table, in process: the quick check of a new rule, and what mutants are held against.
//!
//! Each case is a test of its own, so `cargo test -p policy-core --test table streams` runs one topic.

use libtest_mimic::{Arguments, Trial};
use policy_core::ffi;
use serde_json::{Value, json};

/// Planted in servers' text and in secrets; it must reach no result.
const CANARY: &str = "CANARY7f3a";

fn main() {
    let files = std::fs::read_dir("../../tests/conformance/cases").unwrap();
    let mut trials = Vec::new();
    for path in files.map(|file| file.unwrap().path()) {
        let topic: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
        for case in topic["cases"].as_array().unwrap().iter().cloned() {
            let file = path.file_stem().unwrap().display();
            let name = format!("{file}: {}", case["name"].as_str().unwrap());
            let run = move || {
                Ok(values_of(&case)
                    .iter()
                    .try_for_each(|each| check(&case, each))?)
            };
            trials.push(Trial::test(name, run));
        }
    }
    assert!(!trials.is_empty());
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

/// What `$each` stands for, in turn.
fn values_of(case: &Value) -> Vec<Value> {
    let spread = |each: &Value| match each["from"].as_u64().zip(each["to"].as_u64()) {
        Some((from, to)) => (from..=to).map(Value::from).collect(),
        None => vec![each.clone()],
    };
    match case["each"].as_array() {
        Some(values) => values.iter().flat_map(spread).collect(),
        None => vec![Value::Null],
    }
}

/// Writes out the shorthands that `tests/conformance/schema.json` describes.
fn fill(value: &Value, each: &Value) -> Value {
    if value == "$each" {
        return fill(each, &Value::Null);
    }
    if let Some([text, times]) = value["$repeat"].as_array().map(Vec::as_slice) {
        return text
            .as_str()
            .unwrap()
            .repeat(times.as_u64().unwrap() as usize)
            .into();
    }
    if let Some(events) = value["$events"].as_array() {
        return events
            .iter()
            .map(|event| frame(&fill(event, each)))
            .collect::<String>()
            .into();
    }
    match value {
        Value::Array(items) => items.iter().map(|item| fill(item, each)).collect(),
        Value::Object(fields) => fields
            .iter()
            .map(|(key, item)| (key.clone(), fill(item, each)))
            .collect(),
        _ => value.clone(),
    }
}

fn frame(event: &Value) -> String {
    match (event.as_str(), event["type"].as_str()) {
        (Some(text), _) => format!("{text}\n\n"),
        (_, Some(name)) => format!("event: {name}\ndata: {event}\n\n"),
        _ => format!("data: {event}\n\n"),
    }
}

fn matches(actual: Option<&Value>, expected: &Value) -> bool {
    let Some(actual) = actual else {
        return expected["$absent"] == true;
    };
    if let Some(fragment) = expected["$has"].as_str() {
        return actual.as_str().is_some_and(|text| text.contains(fragment));
    }
    match expected {
        Value::Object(fields) => fields
            .iter()
            .all(|(key, part)| matches(actual.get(key), part)),
        Value::Array(items) => {
            actual.as_array().map(Vec::len) == Some(items.len())
                && items
                    .iter()
                    .enumerate()
                    .all(|(at, part)| matches(actual.get(at), part))
        }
        Value::Number(number) => actual.as_f64() == number.as_f64(),
        _ => actual == expected,
    }
}

fn check(case: &Value, each: &Value) -> Result<(), String> {
    let call = case["call"].as_str().unwrap();
    let answer = ffi::call(call, &fill(&case["args"], each).to_string());
    let failure = |what: &str| {
        format!(
            "{what}, with {:.200}:\n{:.2000}",
            each.to_string(),
            format!("{answer:?}").replace("\\\"", "\"")
        )
    };
    if format!("{answer:?}").contains(CANARY) {
        return Err(failure("a secret or a server's text is in the result"));
    }
    let (actual, expected) = match &answer {
        Ok(line) if call == "request" => (readable_request(line), case["expect"].clone()),
        Ok(line) => (serde_json::from_str(line).unwrap(), case["expect"].clone()),
        Err(error) => (
            json!({ "field": error.field(), "problem": error.problem() }),
            json!({ "field": case["error"]["field"], "problem": { "$has": case["error"]["problem"] } }),
        ),
    };
    if matches(Some(&actual), &expected) {
        return Ok(());
    }
    Err(failure(&format!(
        "expected {}{}",
        case["expect"], case["error"]
    )))
}

/// With its headers as an object, and its body parsed.
fn readable_request(line: &str) -> Value {
    let mut request: Value = serde_json::from_str(line).unwrap();
    let header = |pair: &Value| (pair[0].as_str().unwrap().to_owned(), pair[1].clone());
    request["headers"] = request["headers"]
        .as_array()
        .unwrap()
        .iter()
        .map(header)
        .collect();
    request["body"] = serde_json::from_str(request["body"].as_str().unwrap_or("null")).unwrap();
    request
}
