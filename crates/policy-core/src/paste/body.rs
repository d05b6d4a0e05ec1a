//! A pasted body: where it ends, which request it answers, and what it says with no head.

use serde::de::IgnoredAny;
use serde_json::{Deserializer, Value};

use super::{Pasted, literal, refusal, status};
use crate::{dialect::Api, input::InputError};

const EVENT_FIELDS: &[&str] = &["data:", "event:", "id:", "retry:", "error:", ":"];
/// A JSON object with one of these is a line of a log.
const LOG_KEYS: &[&str] = &["level", "levelname", "severity", "msg"];
/// Envoy's 503 goes on to quote its own fault, which is not the client's.
const ENVOY_TEXT: &str = "upstream connect error";

const NO_STATUS: &str = "the status is missing, and this body alone does not name the cause; \
                         paste the output of curl -sSi";
const NO_HEAD: &str = "The text holds no head, so the status is taken from the body. \
                       Paste the output of curl -sSi.";

/// The request that a reply answers, as far as the reply shows it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shape {
    /// The API, if the reply is one of its answers.
    pub api: Option<Api>,
    /// The model that the reply names.
    pub model: Option<String>,
    /// Whether the reply is a stream.
    pub stream: bool,
    /// Whether the reply calls a tool.
    pub tools: bool,
}

impl Shape {
    pub(super) fn of(body: &str) -> Self {
        let mut shape = Self {
            stream: is_stream(body),
            ..Self::default()
        };
        if shape.stream {
            let events = body.lines().filter_map(|line| line.strip_prefix("data:"));
            events.for_each(|event| shape.learn(event));
        } else {
            shape.learn(body);
        }
        shape
    }

    fn learn(&mut self, text: &str) {
        let Ok(json) = serde_json::from_str::<Value>(text) else {
            return;
        };
        let model = [&json, &json["message"], &json["response"]]
            .into_iter()
            .find_map(|holder| holder["model"].as_str().filter(|model| is_name(model)));
        self.api = self.api.or(Api::of_reply(&json));
        self.model = self.model.take().or(model.map(str::to_owned));
        self.tools |= calls_tool(&json);
    }
}

/// Whether the text could have been sent as a model's name.
fn is_name(model: &str) -> bool {
    (1..=256).contains(&model.len()) && model.bytes().all(|byte| byte.is_ascii_graphic())
}

fn calls_tool(json: &Value) -> bool {
    match json {
        Value::Array(items) => items.iter().any(calls_tool),
        Value::Object(fields) => {
            json["tool_calls"].get(0).is_some()
                || matches!(json["type"].as_str(), Some("tool_use" | "function_call"))
                || fields.values().any(calls_tool)
        }
        _ => false,
    }
}

fn is_stream(body: &str) -> bool {
    ["data:", "event:", "id:", ":"]
        .iter()
        .any(|field| body.starts_with(field))
        && body.lines().any(|line| line.starts_with("data:"))
}

/// The length of the JSON object or list at the start of `text`.
fn json_length(text: &str) -> Option<usize> {
    text.trim_start().strip_prefix(['{', '['])?;
    let mut values = Deserializer::from_str(text).into_iter::<IgnoredAny>();
    values.next()?.ok()?;
    Some(values.byte_offset())
}

/// How much of a line's start is a server's JSON, in which nothing is a prompt or a note of curl's.
pub fn own_text_length(line: &str) -> usize {
    if line.trim_start().starts_with('"') {
        return line.len();
    }
    let json = line.trim_prefix("data:");
    json_length(json).map_or(0, |length| line.len() - json.len() + length)
}

/// The body without what was printed after it. `length` is what its head promised.
pub fn trimmed(text: &str, length: Option<usize>) -> String {
    let text = text.trim();
    if is_stream(text) {
        let is_part = |line: &&str| {
            line.is_empty() || EVENT_FIELDS.iter().any(|field| line.starts_with(field))
        };
        return text
            .lines()
            .filter(is_part)
            .flat_map(|line| [line, "\n"])
            .collect::<String>()
            + "\n";
    }
    let end = json_length(text).or(length);
    end.and_then(|end| text.get(..end))
        .unwrap_or(text)
        .to_owned()
}

/// Whether the body is JSON that breaks off.
pub fn is_cut(body: &str) -> bool {
    body.starts_with('{')
        && serde_json::from_str::<IgnoredAny>(body).is_err_and(|error| error.is_eof())
}

/// Whether the text is a line that a JSON logger wrote.
pub fn is_log_record(json: &Value) -> bool {
    LOG_KEYS.iter().any(|&key| json.get(key).is_some())
}

/// Reads a body that came with no head, as plain curl prints it. `None` if the text is no body.
pub fn read_alone(text: &str) -> Option<Result<Pasted, InputError>> {
    let body = trimmed(text, None);
    let status = if is_stream(&body) {
        Some(200)
    } else if body.starts_with(ENVOY_TEXT) {
        Some(503)
    } else if body.starts_with('<') {
        status_in_title(&body).or_else(|| status::fitting(&body))
    } else if json_length(&body).is_some() {
        let json: Value = serde_json::from_str(&body).unwrap_or_default();
        if is_log_record(&json) || json[0].is_number() {
            return None;
        }
        written_out(&text[body.len()..]).or_else(|| status_of_json(&json))
    } else {
        let json = body.starts_with('{').then(|| literal::parse(&body))??;
        return (!is_log_record(&json)).then(|| of_error(&json));
    };
    Some(with_status(status, body))
}

/// Reads an error whose status is not given beside it.
pub fn of_error(json: &Value) -> Result<Pasted, InputError> {
    with_status(status_of_json(json), json.to_string())
}

fn with_status(status: Option<u16>, body: String) -> Result<Pasted, InputError> {
    let status = status.ok_or_else(|| refusal(NO_STATUS))?;
    Ok(Pasted {
        missing: (status != 200).then_some(NO_HEAD),
        ..Pasted::of_response(status, Vec::new(), body)
    })
}

fn status_of_json(json: &Value) -> Option<u16> {
    if Api::of_reply(json).is_some() {
        return Some(200);
    }
    // OpenAI gives this type to a bad key and an unknown model too, so it speaks last.
    let is_invalid = json["error"]["type"] == "invalid_request_error";
    // Servers give the types of a 500 to whatever has no better one, so the rules speak before those.
    let named = status::in_error(json);
    named
        .filter(|&status| status != 500)
        .or_else(|| status::fitting(&json.to_string()))
        .or(named)
        .or(is_invalid.then_some(400))
}

/// The status that `curl -w '%{http_code}'` prints after the body.
fn written_out(after: &str) -> Option<u16> {
    let first = after.lines().map(str::trim).find(|line| !line.is_empty())?;
    status::Mention::find(first).map(|mention| mention.status)
}

fn status_in_title(page: &str) -> Option<u16> {
    let (_, title) = page.split_once("<title>")?;
    let (title, _) = title.split_once('<')?;
    status::Mention::find(title.trim()).map(|mention| mention.status)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn status_of(text: &str) -> Option<u16> {
        read_alone(text).unwrap().ok()?.status
    }

    #[test]
    fn a_lone_body_has_the_status_that_it_names_or_that_fits_it() {
        assert_eq!(status_of(r#"[{"error":{"code":503}}]"#), Some(503));
        assert_eq!(
            status_of(r#"{"error":{"type":"overloaded_error"}}"#),
            Some(529)
        );
        assert_eq!(status_of(r#"{"error":"Unauthorized"}"#), Some(401));
        assert_eq!(status_of(r#"{"error":"odd"}418"#), Some(418));
        assert_eq!(status_of(r#"{"error":"policy_denied"}"#), Some(400));
        assert_eq!(status_of("<html><title>502 Bad Gateway</title>"), Some(502));
    }

    #[test]
    fn a_lone_body_that_could_mean_several_things_is_refused() {
        for text in [
            r#"{"error":"odd"}"#,
            r#"{"error":"provider_not_configured"}"#,
            "<html>",
        ] {
            assert_eq!(status_of(text), None, "{text}");
        }
    }

    #[test]
    fn the_shape_is_the_replys() {
        let start = r#"data: {"type":"message_start","message":{"model":"m"}}"#;
        let call = r#"data: {"content_block":{"type":"tool_use"}}"#;
        let expected = Shape {
            api: Some(Api::Messages),
            model: Some("m".to_owned()),
            stream: true,
            tools: true,
        };
        assert_eq!(Shape::of(&format!("{start}\n\n{call}\n\n")), expected);
    }
}
