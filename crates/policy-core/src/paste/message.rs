//! The errors of the official clients: alone, inspected, in a traceback or in a log.

use serde_json::json;

use super::{
    Pasted, body,
    envelope::{body_in, error_of, inspected_error, inspected_headers},
    fault, literal, refusal,
    status::{self, Mention},
};
use crate::{diagnose::Fault, input::InputError};

/// The clients say these for every failure below HTTP, and keep the fault in the error's cause.
const NO_CONNECTION: &[&str] = &["Connection error.", "Request timed out.", "fetch failed"];
/// The clients raise these for an error that comes inside a stream.
const IN_STREAM: &[&str] = &["APIError: ", "APIStatusError: ", " (path: "];

const EXPECTED: &str = "expected curl's output, a client's error or a line of a log, but found no \
                        status, error body or connection error; curl prints them under -sSi";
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
    // In a log of several failures, the last one counts.
    let last = lines.iter().rposition(|line| opens_failure(line));
    let response = last.and_then(|last| response(&lines[last..]));
    // A gateway's error may quote the refusal of its own proxy, but then under another status.
    let is_own = |tunnel: &u16| {
        response
            .as_ref()
            .is_none_or(|found| found.status == Some(*tunnel))
    };
    let tunnel = fault::refused_tunnel(&lower).filter(is_own);
    if let Some(pasted) = tunnel.map(Pasted::of_refused_tunnel).or(response) {
        return Ok(pasted);
    }
    if last.is_none() && IN_STREAM.iter().any(|mark| text.contains(mark)) {
        return stream_error(&lines);
    }
    if let Some(pasted) = quoted_body(&text).or_else(|| transport_failure(&lower)) {
        return Ok(pasted);
    }
    if says_no_connection(&text) {
        return Err(refusal(NO_CAUSE));
    }
    by_inner_status(&lines)
        .or_else(|| by_class(&lines))
        .or_else(|| by_words(&text))
        .ok_or_else(|| refusal(EXPECTED))
}

fn says_no_connection(text: &str) -> bool {
    NO_CONNECTION.iter().any(|words| text.contains(words))
}

/// Whether a line tells of a failure of its own, rather than go on with the one before.
fn opens_failure(line: &str) -> bool {
    if line.starts_with([' ', '\t', '<']) {
        return false;
    }
    let is_log_entry = line.starts_with(|c: char| c.is_ascii_digit() || c == '[');
    Mention::find(line).is_some()
        || says_no_connection(line)
        || (is_log_entry && fault::in_words(&line.to_ascii_lowercase()).is_some())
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

/// Reads an error whose first line gives its status.
fn response(lines: &[String]) -> Option<Pasted> {
    let (first, others) = lines.split_first()?;
    let Mention { status, end } = Mention::find(first)?;
    let message = first[end..].trim_start_matches([' ', ':', '-', ',']);
    // A record's fields come in any order, so its message may stand before its status.
    let is_record = first.starts_with('{') || first.contains("status=");
    Some(with_message(
        status,
        if is_record { first } else { message },
        others,
    ))
}

/// Other libraries' errors have their message first, and their status in a field below it.
fn by_inner_status(lines: &[String]) -> Option<Pasted> {
    let (first, others) = lines.split_first()?;
    let status = others.iter().find_map(|line| Mention::find(line))?.status;
    Some(with_message(status, first, others))
}

fn with_message(status: u16, message: &str, others: &[String]) -> Pasted {
    let headers = inspected_headers(others);
    if let Some(body) = inspected_error(others) {
        return Pasted::of_response(status, headers, body);
    }
    let Some(body) = body_in(message, others) else {
        return Pasted {
            headers,
            ..Pasted::of_status(status)
        };
    };
    let is_prose = !message.starts_with(['{', '[', '<']);
    let is_unsure = is_prose && !status::rules_know(status, &headers, &body);
    Pasted {
        missing: is_unsure.then_some(NO_CODE),
        ..Pasted::of_response(status, headers, body)
    }
}

/// An error's JSON after other words.
fn quoted_body(text: &str) -> Option<Pasted> {
    let json = literal::parse(&text[text.find('{')?..])?;
    let is_error = json["error"].is_object() && !body::is_log_record(&json);
    body::of_error(&json).ok().filter(|_| is_error)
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
    const TIMED_OUT: &str = "request timed out.";
    // A timeout's cause tells its stage, so the client's own words for it speak last.
    let mut causes = lower.lines().rev().filter(|line| !line.contains(TIMED_OUT));
    let found = causes.find_map(fault::in_words).or_else(|| {
        lower
            .contains(TIMED_OUT)
            .then(|| Pasted::of_fault(Fault::Timeout))
    });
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
    use serde_json::Value;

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
    fn a_list_that_node_cut_short_is_read_from_the_message() {
        let text = "Error: 400 [{\"error\":{\"code\":7}}]\n  error: [ { error: [Object] } ]\n}";
        assert_eq!(body_of(text)[0]["error"]["code"], 7);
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
