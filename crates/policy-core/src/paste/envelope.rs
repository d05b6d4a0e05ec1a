//! Putting a response's body and headers back together from what a client printed of them.

use serde_json::{Value, json};

use super::{literal, status};

/// The Node client's message where it could not read the body.
const UNREAD_BODY: &str = "status code (no body)";

/// The body that a client's message stands for. `None` if it only repeats the status.
pub fn body_in(message: &str, later_lines: &[String]) -> Option<String> {
    let words = message.trim_matches(|c: char| !c.is_alphabetic());
    let is_bare =
        words.is_empty() || message.starts_with(UNREAD_BODY) || status::named(words).is_some();
    let whole = [message, &later_lines.join("\n")].join("\n");
    if message.starts_with('<') {
        return Some(whole);
    }
    if let Some(json) =
        literal::parse(&whole).filter(|json| json.is_object() || json[0].is_object())
    {
        return Some(json.to_string());
    }
    // The Node client quotes an `error` that is a string, which is often a code.
    if let Ok(error @ Value::String(_)) = serde_json::from_str(message) {
        return Some(json!({ "error": error }).to_string());
    }
    // Gemini's messages run over several lines. A log's next entry opens with its time.
    let goes_on = |line: &&str| line.starts_with(|c: char| c.is_alphabetic() || c == '*');
    let more = later_lines.iter().map(String::as_str).take_while(goes_on);
    let prose = Vec::from_iter(std::iter::once(message).chain(more)).join("\n");
    (!is_bare).then(|| error_of(&prose).to_string())
}

/// An error body with this message. Anthropic's clients add `(path: /v1/messages, type: api_error)`.
pub fn error_of(prose: &str) -> Value {
    let (message, details) = prose.rsplit_once(" (path: ").unwrap_or((prose, ""));
    let field = |name: &str| {
        let (_, rest) = details.split_once(name)?;
        rest.split([',', ')']).next()
    };
    let quoted = message
        .find('{')
        .and_then(|at| literal::parse(&message[at..]));
    json!({ "error": { "message": message, "type": field("type: "), "code": field("code: "), "details": quoted } })
}

/// A field of an error that Node has inspected.
fn inspected(lines: &[String], name: &str) -> Option<Value> {
    let label = format!("  {name}: ");
    let at = lines.iter().position(|line| line.starts_with(&label))?;
    literal::parse(&lines[at..].join("\n")[label.len()..]).filter(|value| !value.is_null())
}

/// OpenAI's client keeps the body's `error` field, and Anthropic's the whole body.
pub fn inspected_error(lines: &[String]) -> Option<String> {
    // Node cuts a body that is a list short, and the error's message has all of it.
    let error = inspected(lines, "error").filter(|error| !error.is_array())?;
    let is_whole = error.get("error").is_some();
    Some(
        if is_whole {
            error
        } else {
            json!({ "error": error })
        }
        .to_string(),
    )
}

pub fn inspected_headers(lines: &[String]) -> Vec<(String, String)> {
    let headers = inspected(lines, "headers").unwrap_or_default();
    let fields = headers.as_object().into_iter().flatten();
    fields
        .filter_map(|(name, value)| Some((name.clone(), value.as_str()?.to_owned())))
        .collect()
}
