//! The errors of the official clients: alone, inspected, in a traceback or in a log.

use serde_json::{Value, json};

use super::{
    Pasted, body, fault, literal, refusal,
    status::{self, Mention},
};
use crate::{diagnose::Fault, input::InputError};

/// The clients say these for every failure below HTTP, and keep the fault in the error's cause.
const NO_CONNECTION: &[&str] = &["Connection error.", "Request timed out.", "fetch failed"];
/// The clients raise these for an error that comes inside a stream.
const IN_STREAM: &[&str] = &["APIError: ", "APIStatusError: ", " (path: "];
/// The Node client's message where it could not read the body.
const UNREAD_BODY: &str = "status code (no body)";

const EXPECTED: &str = "expected curl's output, a client's error or a line of a log, \
                        but found no status, error body or connection error";
const NO_CAUSE: &str = "the client says only that the connection failed; paste the whole traceback \
                        in Python, or console.log(error.cause) in Node";
const NO_TYPE: &str = "the error has no status, and its words do not name the cause; \
                       paste the output of curl -sSi, or console.log(error) in Node";
const NO_CODE: &str = "A message leaves out the error's code, which could name another cause. \
                       Paste the output of curl -sSi, or console.log(error) in Node.";
const NO_STAGE: &str = "Node does not say whether the connection was reset in the TLS handshake. \
                        Paste the output of curl -sSi.";

/// Reads text that is neither curl's nor a body.
pub fn read(text: &str) -> Result<Pasted, InputError> {
    let lines = without_frames(text);
    let text = lines.join("\n");
    let lower = text.to_ascii_lowercase();
    if let Some(status) = fault::refused_tunnel(&lower) {
        return Ok(Pasted::of_refused_tunnel(status));
    }
    let says_no_connection = |line: &str| NO_CONNECTION.iter().any(|words| line.contains(words));
    // In a log of several failures, the last one counts.
    let last = lines.iter().rposition(|line| {
        is_headline(line) && (Mention::find(line).is_some() || says_no_connection(line))
    });
    let from_last = &lines[last.unwrap_or(0)..];
    if let Some(pasted) = response(from_last) {
        return Ok(pasted);
    }
    if IN_STREAM.iter().any(|mark| text.contains(mark)) && last.is_none() {
        return stream_error(&lines);
    }
    if let Some(pasted) = transport_failure(&lower) {
        return Ok(pasted);
    }
    if says_no_connection(&text) {
        return Err(refusal(NO_CAUSE));
    }
    let indented = (0..lines.len()).find(|&at| Mention::find(&lines[at]).is_some());
    indented
        .and_then(|at| response(&lines[at..]))
        .or_else(|| by_class(&lines))
        .or_else(|| by_words(&text))
        .ok_or_else(|| refusal(EXPECTED))
}

/// Stack frames quote source code, in which any word or number may stand.
fn without_frames(text: &str) -> Vec<String> {
    let mut frame_indent = None;
    let is_kept = |line: &&str| {
        let code = line.trim_start();
        let indent = line.len() - code.len();
        if code.starts_with("File \"") {
            frame_indent = Some(indent);
            return false;
        }
        frame_indent = frame_indent.filter(|&frame| indent > frame);
        frame_indent.is_none() && !(indent > 0 && code.starts_with("at "))
    };
    text.lines().filter(is_kept).map(without_repr).collect()
}

/// Turns Python's `NotFoundError('text')` into `NotFoundError: text`.
fn without_repr(line: &str) -> String {
    let unwrapped = line.split_once("Error(").and_then(|(class, argument)| {
        let is_alone = !class.contains([' ', '{']);
        let message = literal::parse(argument).filter(|_| is_alone)?;
        Some(format!("{class}Error: {}", message.as_str()?))
    });
    unwrapped.unwrap_or_else(|| line.to_owned())
}

/// Whether a line may open an error, rather than go on with one.
fn is_headline(line: &str) -> bool {
    !line.starts_with([' ', '\t', '<'])
}

/// Reads an error whose first line gives its status.
fn response(lines: &[String]) -> Option<Pasted> {
    let (first, others) = lines.split_first()?;
    let Mention { status, end } = Mention::find(first)?;
    let message = first[end..].trim_start_matches([' ', ':', '-', ',']);
    // A record's fields come in any order, so its message may stand before its status.
    let is_record = first.starts_with('{') || first.contains("status=");
    let message = if is_record { first } else { message };
    let headers = inspected(others, "headers")
        .map(header_pairs)
        .unwrap_or_default();
    if let Some(body) = inspected_error(others) {
        return Some(Pasted::of_response(status, headers, body));
    }
    let Some(body) = body_in(message, others) else {
        return Some(Pasted {
            headers,
            ..Pasted::of_status(status)
        });
    };
    let is_prose = !message.starts_with(['{', '[', '<']);
    let is_unsure = is_prose && !status::rules_know(status, &headers, &body);
    Some(Pasted {
        missing: is_unsure.then_some(NO_CODE),
        ..Pasted::of_response(status, headers, body)
    })
}

/// The body that a client's message stands for. `None` if it only repeats the status.
fn body_in(message: &str, later_lines: &[String]) -> Option<String> {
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
fn error_of(prose: &str) -> Value {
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
fn inspected_error(lines: &[String]) -> Option<String> {
    let error = inspected(lines, "error")?;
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

fn header_pairs(headers: Value) -> Vec<(String, String)> {
    let fields = headers.as_object().into_iter().flatten();
    fields
        .filter_map(|(name, value)| Some((name.clone(), value.as_str()?.to_owned())))
        .collect()
}

/// An error with no status came inside a 200.
fn stream_error(lines: &[String]) -> Result<Pasted, InputError> {
    let line = lines
        .iter()
        .rfind(|line| IN_STREAM.iter().any(|mark| line.contains(mark)));
    let line = line.map_or("", String::as_str);
    let message = line
        .split_once("Error: ")
        .map_or(line, |(_, message)| message);
    inspected_error(lines)
        .or_else(|| body_in(message, &[]))
        .filter(|body| status::rules_know(200, &[], body))
        .map(|body| Pasted::of_response(200, Vec::new(), body))
        .ok_or_else(|| refusal(NO_TYPE))
}

fn transport_failure(lower: &str) -> Option<Pasted> {
    let found = fault::in_words(lower);
    // Node's fetch says `terminated` of a body that stops, and its cause says how.
    let first_line = lower.lines().next().unwrap_or_default();
    let in_body = first_line == "terminated" || lower.contains("typeerror: terminated");
    if in_body && (found.is_none() || lower.contains("other side closed")) {
        return Some(Pasted::of_fault(Fault::Truncated));
    }
    let is_unstaged = !in_body && lower.contains("read econnreset");
    Some(Pasted {
        missing: is_unstaged.then_some(NO_STAGE),
        ..found?
    })
}

/// `openai.RateLimitError: text`, as older clients and LiteLLM print it.
fn by_class(lines: &[String]) -> Option<Pasted> {
    lines.iter().rev().find_map(|line| {
        let (before, message) = line.split_once("Error: ")?;
        let class = before.rsplit([' ', '.']).next()?;
        let status = status::named(&format!("{class}Error"))?;
        Some(Pasted::of_response(
            status,
            Vec::new(),
            error_of(message).to_string(),
        ))
    })
}

/// One line of a server's own words, such as a plain-text body.
fn by_words(text: &str) -> Option<Pasted> {
    if text.contains('\n') || text.contains("Error: ") {
        return None;
    }
    body::of_error(&json!({ "error": text })).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn body_of(text: &str) -> Value {
        serde_json::from_str(&read(text).unwrap().body).unwrap()
    }

    #[test]
    fn each_clients_message_gives_the_errors_type() {
        for text in [
            "400 No. (path: /v1/messages, type: billing_error)",
            "Error code: 400 - {'error': {'type': 'billing_error', 'param': None}}",
            r#"BadRequestError("Error code: 400 - {'error': {'type': 'billing_error'}}")"#,
            "Error: 400 No.\n    at f (a.js:1:2) {\n  error: { type: 'billing_error' }\n}",
        ] {
            assert_eq!(body_of(text)["error"]["type"], "billing_error", "{text}");
        }
    }

    #[test]
    fn the_last_failure_of_a_log_counts() {
        let refused = "10:01 Connection error. ECONNREFUSED";
        assert_eq!(
            read(&format!("10:00 status 503\n{refused}")).unwrap().fault,
            Some(Fault::Refused)
        );
        assert_eq!(
            read(&format!("{refused}\n10:02 status 503"))
                .unwrap()
                .status,
            Some(503)
        );
    }

    #[test]
    fn a_status_beats_the_fault_that_its_message_quotes() {
        let pasted = read("502 upstream: Connection error. Connection refused").unwrap();
        assert_eq!((pasted.status, pasted.fault), (Some(502), None));
    }

    #[test]
    fn source_code_in_a_traceback_says_nothing() {
        let text =
            "  File \"a.py\", line 1\n    retry(\"timed out\", status=503)\nKeyError: 'model'";
        assert!(read(text).is_err());
    }
}
