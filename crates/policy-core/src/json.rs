//! JSON out, and the lenient reading of what servers send.

use serde::Serialize;
use serde_json::Value;

use crate::input::bounded_tree;

/// One line of JSON.
pub fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("every map here has keys that JSON can hold")
}

/// A value as a tree. By way of its text, which spares the WASM module a second serializer.
pub(crate) fn to_tree(value: &impl Serialize) -> Value {
    serde_json::from_str(&to_json(value)).unwrap_or_default()
}

/// Parses a server's JSON. Half an emoji, which a stream may split between events, reads as U+FFFD.
pub(crate) fn parse_reply(text: &str) -> serde_json::Result<Value> {
    leniently(text, |text| serde_json::from_str(text))
}

/// As [`parse_reply`], for a list of models. It may be long, so its items are counted as they come.
pub(crate) fn parse_list(text: &str) -> serde_json::Result<Value> {
    leniently(text, |text| {
        bounded_tree(&mut serde_json::Deserializer::from_str(text))
    })
}

fn leniently(
    text: &str,
    parse: fn(&str) -> serde_json::Result<Value>,
) -> serde_json::Result<Value> {
    parse(text).or_else(|_| parse(&without_surrogates(text)))
}

/// JavaScript and Python accept an escaped surrogate with no partner, and serde_json does not.
fn without_surrogates(text: &str) -> String {
    let mut pieces = text.split("\\u");
    let mut mended = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let code = piece.get(..4).map(|hex| u16::from_str_radix(hex, 16));
        mended.push_str("\\u");
        match code {
            Some(Ok(0xD800..=0xDFFF)) => mended.extend(["fffd", &piece[4..]]),
            _ => mended.push_str(piece),
        }
    }
    mended
}

/// Reads an object's fields. One that is missing, or of another type, reads as empty.
pub(crate) trait Fields {
    fn text(&self, key: &str) -> &str;
    fn list(&self, key: &str) -> &[Value];
}

impl Fields for Value {
    fn text(&self, key: &str) -> &str {
        self[key].as_str().unwrap_or_default()
    }

    fn list(&self, key: &str) -> &[Value] {
        self[key].as_array().map_or(&[], Vec::as_slice)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_an_emoji_is_still_json() {
        assert_eq!(parse_reply(r#""a\ud83c""#).unwrap(), "a\u{fffd}");
        assert_eq!(parse_reply(r#""\uDFD3\u00e9""#).unwrap(), "\u{fffd}é");
        assert_eq!(parse_reply(r#""\ud83c\udfd3""#).unwrap(), "🏓");
        let list = parse_list(r#"[{"id":"m","description":"cut \ud83c"}]"#).unwrap();
        assert_eq!(list[0]["id"], "m");
        assert!(parse_reply(r#""\ud8"#).unwrap_err().is_eof());
    }
}
