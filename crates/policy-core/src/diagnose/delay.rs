//! The delay that a server asks for, in any of the forms that providers use.

use std::time::{SystemTime, UNIX_EPOCH};

use super::{cause::Cause, evidence::Evidence};
use crate::{
    http::Head,
    input::{parse_milliseconds, parse_seconds},
};

/// The largest whole number that every JSON reader keeps exact.
const MAX_DELAY_MS: u64 = (1 << 53) - 1;
/// Each reset is looked up among the rest, so a hostile head must not be read whole.
const MAX_HEADERS: usize = 256;
/// A bare number from here on is a date in seconds: no limit resets in 30 years.
const EPOCH_SECONDS: u64 = 1_000_000_000;

pub(super) fn named(head: &Head, evidence: &Evidence, cause: Cause) -> Option<u64> {
    // A billing code beats a retry header.
    if !cause.class().may_heal() {
        return None;
    }
    // The server's own clock makes its dates right even where this machine's is wrong.
    let now = head
        .header("date")
        .and_then(date_ms)
        .unwrap_or(head.unix_ms);
    let header = head.header("retry-after-ms").and_then(parse_milliseconds);
    let header = header.or_else(|| span_or_date(head.header("retry-after")?, now));
    let delay = header.max(evidence.delay_ms).or_else(|| match cause {
        Cause::RateLimited => {
            latest_reset(head, evidence, now).or_else(|| in_prose(&evidence.prose))
        }
        _ => None,
    });
    delay.map(|delay| delay.min(MAX_DELAY_MS))
}

/// Each limit has its own reset, which counts only if that limit is the one used up.
fn latest_reset(head: &Head, evidence: &Evidence, now: u64) -> Option<u64> {
    let resets = head
        .headers
        .iter()
        .take(MAX_HEADERS)
        .filter_map(|(name, value)| {
            let name = name.to_ascii_lowercase();
            let spent = match head.header(&name.replace("reset", "remaining")) {
                Some(remaining) => remaining == "0",
                None => name == "x-ratelimit-reset",
            };
            (name.contains("ratelimit-") && name.contains("reset") && spent).then_some(value)
        });
    resets
        .chain(&evidence.reset)
        .filter_map(|reset| span_or_date(reset, now))
        .max()
}

/// "Please try again in 1.2s" and "retry after 6 seconds".
fn in_prose(prose: &str) -> Option<u64> {
    let (_, rest) = ["try again in ", "retry after ", "retry in "]
        .iter()
        .find_map(|lead| prose.split_once(lead))?;
    let mut words = rest
        .split_ascii_whitespace()
        .map(|word| word.trim_end_matches(['.', ',', ')']));
    let (amount, unit) = (words.next()?, words.next().unwrap_or_default());
    parse_seconds(&format!("{amount}{unit}")).or_else(|| parse_seconds(amount))
}

fn span_or_date(value: &str, now: u64) -> Option<u64> {
    let date = match value.trim().parse::<u64>() {
        Ok(ms) if ms >= EPOCH_SECONDS * 1000 => Some(ms),
        Ok(seconds) if seconds >= EPOCH_SECONDS => Some(seconds * 1000),
        _ => date_ms(value.trim()),
    };
    date.map(|date| date.saturating_sub(now))
        .or_else(|| parse_seconds(value))
}

fn date_ms(text: &str) -> Option<u64> {
    let date: SystemTime = httpdate::parse_http_date(text)
        .ok()
        .or_else(|| humantime::parse_rfc3339(text).ok())?;
    date.duration_since(UNIX_EPOCH)
        .ok()
        .map(|since| since.as_millis() as u64)
}
