//! Finding the status in text that has no head.

use serde_json::Value;

use crate::{
    diagnose::{Cause, Evidence, rules},
    http::Head,
};

/// A status's usual phrase, and the error types and client classes that go with it alone.
#[rustfmt::skip]
const NAMES: &[(u16, &[&str])] = &[
    (400, &["bad request", "badrequesterror"]),
    (401, &["unauthorized", "authenticationerror", "authentication_error"]),
    (402, &["payment required", "billing_error"]),
    (403, &["forbidden", "permissiondeniederror", "permission_error"]),
    (404, &["not found", "notfounderror", "not_found_error"]),
    (405, &["method not allowed"]),
    (407, &["proxy authentication required"]),
    (413, &["request_too_large"]),
    (422, &["unprocessableentityerror"]),
    (429, &["too many requests", "ratelimiterror", "rate_limit_error", "rate_limit_exceeded"]),
    (500, &["internal server error", "internalservererror", "server_error", "api_error"]),
    (502, &["bad gateway"]),
    (503, &["service unavailable", "serviceunavailableerror", "service_unavailable_error", "no healthy upstream"]),
    (504, &["gateway timeout", "gateway time-out", "timeout_error"]),
    (529, &["overloadederror", "overloaded_error"]),
];

/// A number is a status after a word that ends in one of these.
const LEADS: &[&str] = &[
    "error",
    "exception",
    "status",
    "code",
    "http",
    "failed",
    "returned",
];
/// A number is no status before one of these.
const UNITS: &[&str] = &["ms", "s", "seconds", "bytes", "tokens", "times"];
/// One status of each kind that the rules tell apart.
const CANDIDATES: &[u16] = &[400, 401, 403, 404, 429, 500, 503];

/// The status that a phrase, an error type or a client's class stands for.
pub fn named(name: &str) -> Option<u16> {
    let is_known = |names: &[&str]| names.iter().any(|known| known.eq_ignore_ascii_case(name));
    let (status, _) = NAMES.iter().find(|(_, names)| is_known(names))?;
    Some(*status)
}

/// A failure's status where a line of prose gives it.
pub struct Mention {
    pub status: u16,
    /// The offset in the line just past it.
    pub end: usize,
}

impl Mention {
    /// The first in the line: a later one is something that the server quotes.
    pub fn find(line: &str) -> Option<Self> {
        line.match_indices(['3', '4', '5']).find_map(|(start, _)| {
            let end = start + 3;
            let status = line
                .get(start..end)?
                .parse()
                .ok()
                .filter(|&status| status >= 300)?;
            is_status(&line[..start], status, &line[end..]).then_some(Self { status, end })
        })
    }
}

fn is_status(before: &str, status: u16, after: &str) -> bool {
    let is_gap = |c: char| " \t:='\"([>".contains(c);
    let mut following = after.chars();
    let stands_alone = match following.next() {
        Some('.' | ',' | ':' | '-') => !following.next().is_some_and(|c| c.is_ascii_digit()),
        Some(c) => !c.is_alphanumeric() && c != '%',
        None => true,
    };
    if !stands_alone || !(before.is_empty() || before.ends_with(is_gap)) {
        return false;
    }
    let message = after.trim_start_matches([' ', ':', '-', '(']);
    let next_word = message.split([' ', ',', ')']).next().unwrap_or_default();
    if UNITS.contains(&next_word) {
        return false;
    }
    let lead = before
        .trim_end_matches(is_gap)
        .rsplit(is_gap)
        .next()
        .unwrap_or_default();
    let lead = lead.to_ascii_lowercase();
    let is_led = before.is_empty()
        || lead.starts_with("http/")
        || LEADS.iter().any(|word| lead.ends_with(word));
    // A client's own message, after whatever a logger put before it.
    let opens_message = [": ", "] ", "- ", "\""]
        .iter()
        .any(|gap| before.ends_with(gap))
        && message.starts_with(|c: char| c.is_ascii_uppercase() || c == '{');
    let is_column = before.ends_with("| ") && after.starts_with(" |");
    is_led || is_column || opens_message || opens_with_phrase(message, status)
}

fn opens_with_phrase(message: &str, status: u16) -> bool {
    NAMES.iter().any(|(known, names)| {
        let opening = message.get(..names[0].len());
        *known == status && opening.is_some_and(|opening| opening.eq_ignore_ascii_case(names[0]))
    })
}

/// The status that an error's JSON gives as a number or by a name.
pub fn in_error(json: &Value) -> Option<u16> {
    let json = json.get(0).unwrap_or(json);
    let fields = |keys: &'static [&'static str]| {
        let holders = [&json["error"], json].into_iter();
        holders.flat_map(move |holder| keys.iter().map(move |&key| &holder[key]))
    };
    let number = |value: &Value| {
        let number = value.as_u64().or_else(|| value.as_str()?.parse().ok())?;
        (400..600).contains(&number).then_some(number as u16)
    };
    let numbered = fields(&["status", "statusCode", "status_code", "code"]).find_map(number);
    numbered.or_else(|| {
        fields(&["code", "type", "error", "detail", "message"])
            .find_map(|value| named(value.as_str()?))
    })
}

/// A status under which the rules know `body`, if they give the same cause under every such status.
pub fn fitting(body: &str) -> Option<u16> {
    let mut fits = CANDIDATES
        .iter()
        .copied()
        .filter(|&status| rules_know(status, &[], body));
    let first = fits.next()?;
    let cause = cause_of(first, &[], body);
    fits.all(|status| cause_of(status, &[], body) == cause)
        .then_some(first)
}

/// Whether the headers or the body say more than the status does.
pub fn rules_know(status: u16, headers: &[(String, String)], body: &str) -> bool {
    cause_of(status, headers, body) != cause_of(status, &[], "")
}

fn cause_of(status: u16, headers: &[(String, String)], body: &str) -> Cause {
    let head = Head {
        status,
        headers: headers.to_vec(),
        ..Head::default()
    };
    rules::judge(
        &head,
        &Evidence::of_text(body),
        Cause::InvalidResponse.into(),
    )
    .cause
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(line: &str) -> Option<u16> {
        Mention::find(line).map(|mention| mention.status)
    }

    #[test]
    fn a_status_is_found_where_logs_and_clients_put_it() {
        for line in [
            "429 the upstream said 503",
            "openai.RateLimitError: Error code: 429 - slow down",
            "2027-01-04 10:00:01,503 WARN took 512 ms, status=429",
            "[10:00] worker 404 [main] 429 Slow down",
            "10.0.0.1 - - \"POST /v1/responses HTTP/1.1\" 429 512",
            "the gateway said 429 Too Many Requests",
        ] {
            assert_eq!(found(line), Some(429), "{line}");
        }
    }

    #[test]
    fn other_numbers_are_not() {
        for line in [
            "connect ECONNREFUSED 10.0.0.1:443",
            "failed: 500 ms have passed",
            "File \"client.py\", line 404, in send",
            "error 4290",
            "see https://example.com/Status/429",
        ] {
            assert_eq!(found(line), None, "{line}");
        }
    }
}
