//! Durations as people and servers write them.

use std::str::FromStr;

use serde::{Serialize, Serializer};

use crate::{
    FromJson, InputError, Json,
    input::{expected, scalar},
    json::{decimal, millionths},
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
        schemars(with = "Written"),
        ts(type = "string | number")
    )]
    pub u64,
);

#[cfg(feature = "codegen")]
#[derive(schemars::JsonSchema)]
#[schemars(untagged, inline)]
#[expect(dead_code, reason = "only describes the schema")]
pub(crate) enum Written {
    Text(String),
    Number(#[schemars(range(min = 0))] f64),
}

impl FromStr for Millis {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let forms = "a duration such as 500ms, 5s or 2m (a bare number means seconds)";
        parse_ms(text, 1000)
            .map(Self)
            .ok_or_else(|| expected(forms))
    }
}

impl FromJson for Millis {
    fn from_json(json: &Json) -> Result<Self, InputError> {
        scalar(json).parse()
    }
}

impl Serialize for Millis {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&format!("{}s", seconds(self.0)))
    }
}

/// Reads `2m59.56s`, or a bare number of `unit_ms`. Rounds up, since a delay is a lower bound.
pub(crate) fn parse_ms(text: &str, unit_ms: u64) -> Option<u64> {
    let text = text.trim().to_ascii_lowercase();
    let (mut rest, mut total) = (text.as_str(), 0u64);
    loop {
        let number = take(&mut rest, |byte| !byte.is_ascii_lowercase());
        let unit_ms = match take(&mut rest, u8::is_ascii_lowercase) {
            "" if number == text => unit_ms,
            "ms" | "msec" | "millisecond" | "milliseconds" => 1,
            "s" | "sec" | "secs" | "second" | "seconds" => 1000,
            "m" | "min" | "mins" | "minute" | "minutes" => 60_000,
            "h" | "hr" | "hour" | "hours" => 3_600_000,
            "d" | "day" | "days" => 86_400_000,
            _ => return None,
        };
        total = total.saturating_add(millionths(number.trim())?.saturating_mul(unit_ms));
        if rest.is_empty() {
            return Some(total.div_ceil(1_000_000));
        }
    }
}

fn take<'a>(rest: &mut &'a str, wanted: fn(&u8) -> bool) -> &'a str {
    let taken;
    (taken, *rest) = rest.split_at(rest.bytes().take_while(wanted).count());
    taken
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
    decimal(ms / 1000, ms % 1000 * 1000)
}
