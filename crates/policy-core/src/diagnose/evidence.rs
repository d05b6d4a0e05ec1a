//! What an error says, whatever its envelope: its codes, its prose and its numbers.

use serde_json::Value;

use crate::{input::parse_seconds, json::parse_reply};

/// The keys under which providers put machine-readable words.
const CODE_KEYS: &[&str] = &[
    "code",
    "type",
    "status",
    "status_code",
    "reason",
    "error",
    "error_type",
    "error_code",
    "limit_source",
    "param",
    "loc",
    "title",
];
/// Keys that echo the request or hold the model's words, and so say nothing of the error.
const IGNORED_KEYS: &[&str] = &[
    "input",
    "output",
    "content",
    "delta",
    "tools",
    "model",
    "failed_generation",
];
/// No provider needs more to name its error, and it bounds the work on a hostile one.
const MAX_PROSE_BYTES: usize = 16 << 10;
const MAX_CODES: usize = 64;
const MAX_CODE_BYTES: usize = 64;

/// All text is in lower case. None of it leaves this crate.
#[derive(Clone, Default)]
pub(crate) struct Evidence {
    pub codes: Vec<String>,
    /// Every string of a JSON error, or a plain-text body.
    pub prose: String,
    /// An HTML body; kept apart, since any word may stand on a web page.
    pub page: String,
    /// A status that the error names for itself.
    pub status: Option<u16>,
    /// Gemini's `retryDelay`.
    pub delay_ms: Option<u64>,
    /// OpenRouter's copy of `X-RateLimit-Reset`.
    pub reset: Option<String>,
    /// llama.cpp's `n_ctx`.
    pub context_tokens: Option<u64>,
}

impl Evidence {
    pub(crate) fn of_body(bytes: &[u8]) -> Self {
        Self::of_text(
            String::from_utf8_lossy(bytes)
                .trim_start_matches('\u{feff}')
                .trim(),
        )
    }

    pub(crate) fn of_text(text: &str) -> Self {
        let mut evidence = Self::default();
        match parse_reply(text.trim_prefix("data:")) {
            Ok(json) => evidence.gather("", &json, true),
            Err(_) if text.starts_with('<') => append(&mut evidence.page, text),
            Err(_) => append(&mut evidence.prose, text),
        }
        evidence
    }

    pub(crate) fn of_json(json: &Value) -> Self {
        let mut evidence = Self::default();
        evidence.gather("", json, true);
        evidence
    }

    /// Mistral and OpenRouter put JSON inside a string; `unwrap` opens one level of that.
    fn gather(&mut self, key: &str, json: &Value, unwrap: bool) {
        match json {
            _ if IGNORED_KEYS.contains(&key) => {}
            Value::Object(fields) => fields
                .iter()
                .for_each(|(key, value)| self.gather(key, value, unwrap)),
            Value::Array(items) => items.iter().for_each(|item| self.gather(key, item, unwrap)),
            Value::String(text) => {
                match (unwrap && text.starts_with('{')).then(|| parse_reply(text)) {
                    Some(Ok(inner)) => self.gather("", &inner, false),
                    _ => self.leaf(key, text),
                }
            }
            Value::Number(number) => self.leaf(key, &number.to_string()),
            Value::Null | Value::Bool(_) => {}
        }
    }

    fn leaf(&mut self, key: &str, value: &str) {
        append(&mut self.prose, value);
        // OpenAI's Node client makes a message of a bare code by putting it in quotes.
        let quoted = value
            .strip_prefix('"')
            .and_then(|rest| rest.strip_suffix('"'));
        if let Some(code) = quoted.or(CODE_KEYS.contains(&key).then_some(value))
            && code.len() <= MAX_CODE_BYTES
            && self.codes.len() < MAX_CODES
        {
            self.codes.push(code.to_ascii_lowercase());
        }
        match key {
            "code" | "status" | "status_code" => {
                self.status = self.status.or(value
                    .parse()
                    .ok()
                    .filter(|status| (400..600).contains(status)));
            }
            "n_ctx" => self.context_tokens = value.parse().ok(),
            "retryDelay" => self.delay_ms = parse_seconds(value),
            _ if key.eq_ignore_ascii_case("x-ratelimit-reset") => {
                self.reset = Some(value.to_owned())
            }
            _ => {}
        }
    }
}

fn append(prose: &mut String, text: &str) {
    if let Some(room) = MAX_PROSE_BYTES.checked_sub(prose.len()) {
        prose.extend(text.chars().take(room).map(|c| c.to_ascii_lowercase()));
        prose.push('\n');
    }
}
