//! The conformance table, in process: the quick check of a new rule, and what mutants are held against.

use policy_core::api;
use serde_json::{Value, json};

use crate::support::CANARY;

/// Writes out the shorthands that `tests/conformance/schema.json` describes.
fn fill(value: &Value, each: &Value) -> Value {
    let frame = |event: &Value| match (event.as_str(), event["type"].as_str()) {
        (Some(text), _) => format!("{text}\n\n"),
        (_, Some(name)) => format!("event: {name}\ndata: {event}\n\n"),
        _ => format!("data: {event}\n\n"),
    };
    match (value, &value["$repeat"], value["$events"].as_array()) {
        _ if value == "$each" => fill(each, &Value::Null),
        (_, Value::Array(pair), _) => pair[0]
            .as_str()
            .unwrap()
            .repeat(pair[1].as_u64().unwrap() as usize)
            .into(),
        (.., Some(events)) => events.iter().map(frame).collect::<String>().into(),
        (Value::Array(items), ..) => items.iter().map(|item| fill(item, each)).collect(),
        (Value::Object(fields), ..) => fields
            .iter()
            .map(|(key, item)| (key.clone(), fill(item, each)))
            .collect(),
        _ => value.clone(),
    }
}

fn matches(actual: Option<&Value>, expected: &Value) -> bool {
    let Some(actual) = actual else {
        return expected["$absent"] == true;
    };
    match (expected, expected["$has"].as_str()) {
        (_, Some(fragment)) => actual.as_str().is_some_and(|text| text.contains(fragment)),
        (Value::Object(fields), _) => fields
            .iter()
            .all(|(key, part)| matches(actual.get(key), part)),
        (Value::Array(items), _) => {
            actual.as_array().map(Vec::len) == Some(items.len())
                && items
                    .iter()
                    .enumerate()
                    .all(|(at, part)| matches(actual.get(at), part))
        }
        _ => actual == expected,
    }
}

fn check(case: &Value, each: &Value) {
    let (call, name) = (
        case["call"].as_str().unwrap(),
        format!("{} {each}", case["name"]),
    );
    let answer = api::call(call, &fill(&case["args"], each).to_string());
    assert!(!format!("{answer:?}").contains(CANARY), "{name}");
    let mut result: Value = match answer {
        Ok(line) => serde_json::from_str(&line).unwrap(),
        Err(error) => {
            let expected = json!({ "field": case["error"]["field"], "problem": { "$has": case["error"]["problem"] } });
            let actual = json!({ "field": error.field(), "problem": error.problem() });
            return assert!(matches(Some(&actual), &expected), "{name}: {error}");
        }
    };
    if call == "request" {
        let body = serde_json::from_str(result[1].as_str().unwrap()).unwrap();
        let header = |pair: &Value| (pair[0].as_str().unwrap().to_owned(), pair[1].clone());
        result = result[0].take();
        (result["headers"], result["body"]) = (
            result["headers"]
                .as_array()
                .unwrap()
                .iter()
                .map(header)
                .collect(),
            body,
        );
    }
    assert!(matches(Some(&result), &case["expect"]), "{name}: {result}");
}

#[test]
fn every_case_passes() {
    let files: Vec<_> = std::fs::read_dir("../../tests/conformance/cases")
        .unwrap()
        .collect();
    assert!(!files.is_empty());
    for file in files {
        let topic: Value =
            serde_json::from_slice(&std::fs::read(file.unwrap().path()).unwrap()).unwrap();
        for case in topic["cases"].as_array().unwrap() {
            for each in case["each"].as_array().unwrap_or(&vec![Value::Null]) {
                match each["from"].as_u64().zip(each["to"].as_u64()) {
                    Some((from, to)) => (from..=to).for_each(|number| check(case, &number.into())),
                    None => check(case, each),
                }
            }
        }
    }
}
