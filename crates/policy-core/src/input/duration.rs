//! Durations as people and servers write them.

use std::{str::FromStr, time::Duration};

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use super::{
    error::{InputError, expected},
    reader::{DURATION, parsed},
};

/// A duration: text such as `"500ms"`, `"5s"` or `"2m"`, or a number of seconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "codegen", derive(schemars::JsonSchema, ts_rs::TS))]
#[cfg_attr(
    feature = "codegen",
    schemars(rename = "Duration"),
    ts(rename = "Duration")
)]
pub struct Millis(
    #[cfg_attr(
        feature = "codegen",
        schemars(with = "super::Scalar"),
        ts(type = "string | number")
    )]
    pub u64,
);

impl FromStr for Millis {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let forms = "a duration such as 500ms, 5s or 2m (a bare number means seconds)";
        parse_seconds(text).map(Self).ok_or_else(|| expected(forms))
    }
}

impl<'de> Deserialize<'de> for Millis {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        parsed(deserializer, DURATION)
    }
}

impl Serialize for Millis {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&format!("{}s", seconds(self.0)))
    }
}

/// The milliseconds of `2m59.56s`, or of a bare number of seconds.
pub(crate) fn parse_seconds(text: &str) -> Option<u64> {
    parse(text, 1.0)
}

/// The milliseconds of `2m59.56s`, or of a bare number of milliseconds.
pub(crate) fn parse_milliseconds(text: &str) -> Option<u64> {
    parse(text, 0.001)
}

fn parse(text: &str, bare_unit_seconds: f64) -> Option<u64> {
    let text = text.trim().to_ascii_lowercase();
    let duration = match parse_number(&text).filter(|number| *number >= 0.0) {
        Some(number) => {
            Duration::try_from_secs_f64(number * bare_unit_seconds).unwrap_or(Duration::MAX)
        }
        None => humantime::parse_duration(&text).ok()?,
    };
    // Rounded up, since a delay is a lower bound.
    let ms = duration.as_nanos().div_ceil(1_000_000);
    Some(ms.try_into().unwrap_or(u64::MAX))
}

/// serde_json's reader is in the WASM module already, and the standard library's would add 13 KB to it.
pub(crate) fn parse_number(text: &str) -> Option<f64> {
    // JSON has exactly one zero before a point, and none before a digit.
    let digits = text.trim().trim_start_matches('0');
    let lacks_zero = digits.starts_with('.') || (digits.is_empty() && text.contains('0'));
    let number: Value =
        serde_json::from_str(&[if lacks_zero { "0" } else { "" }, digits].concat()).ok()?;
    number.as_f64()
}

/// `250 ms`, `5 s` or `1.25 s`, with nothing rounded away.
pub fn format_ms(ms: u64) -> String {
    if (1..1000).contains(&ms) {
        format!("{ms} ms")
    } else {
        format!("{} s", seconds(ms))
    }
}

/// A time in seconds, as a plain decimal.
pub fn seconds(ms: u64) -> String {
    let exact = format!("{}.{:03}", ms / 1000, ms % 1000);
    exact.trim_end_matches('0').trim_end_matches('.').to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_are_read_as_they_are_written() {
        let written = ["4.999", " 2M30S ", "2m59.56s", "5e-1", "1 hour", "0.0001"];
        let read = [4999, 150_000, 179_560, 500, 3_600_000, 1];
        assert_eq!(written.map(parse_seconds), read.map(Some));
        assert_eq!(["-1", "inf", "5s5", ""].map(parse_seconds), [None; 4]);
        assert_eq!(
            ["0", "05", ".5"].map(parse_seconds),
            [0, 5000, 500].map(Some)
        );
        assert_eq!(parse_milliseconds("20.5"), Some(21));
    }
}
