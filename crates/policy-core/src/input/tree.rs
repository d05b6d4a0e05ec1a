//! From text to a tree, within limits that are checked while the tree grows.

use std::fmt;

use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer};
use serde_json::{Map, Number, Value, error::Category};

use super::{
    error::{InputError, ensure},
    reader::{Source, read},
};

/// The most that a targets file, a scenario or any other one input may hold.
pub const MAX_INPUT_BYTES: usize = 32 << 20;
/// The deepest nesting that is read.
pub(super) const MAX_DEPTH: usize = 64;
/// The longest list that is read.
pub(crate) const MAX_ITEMS: usize = 100_000;

pub(super) const TOO_DEEP: &str = "lists and objects are nested more than 64 deep";
pub(super) const TOO_LONG: &str = "a list holds more than 100000 items";

/// Reads a type of this crate from JSON text.
pub fn read_json<T: DeserializeOwned>(text: &str) -> Result<T, InputError> {
    read(&parse_json(text)?, Source::Text)
}

pub(crate) fn parse_json(text: &str) -> Result<Value, InputError> {
    ensure(
        text.len() <= MAX_INPUT_BYTES,
        "",
        "the input is larger than 32 MiB",
    )?;
    let text = text.trim_start_matches('\u{feff}');
    let mut deserializer = serde_json::Deserializer::from_str(text);
    let tree = bounded_tree(&mut deserializer);
    let whole = tree.and_then(|tree| deserializer.end().map(|()| tree));
    whole.map_err(|error| not_json(text, &error))
}

fn not_json(text: &str, error: &serde_json::Error) -> InputError {
    let line = text.lines().nth(error.line().saturating_sub(1));
    let column = error.column().saturating_sub(1);
    let found = line.and_then(|line| line.as_bytes().get(column));
    let message = error.to_string();
    let problem = match (error.classify(), found) {
        // Only the limits of this module give such an error, and they quote nothing.
        (Category::Data, _) => message.split(" at line").next().unwrap_or_default(),
        (Category::Eof, _) => "JSON that stops before its end",
        (_, Some(b'/' | b'}' | b']')) => "not valid JSON, which has no comments or trailing commas",
        _ => "not valid JSON",
    };
    InputError::new("", format!("{problem}, at line {}", error.line()))
}

/// Builds the tree of a document in any syntax. It refuses deep nesting, long lists and repeated keys.
pub fn bounded_tree<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Value, D::Error> {
    Builder { depth: 0 }.deserialize(deserializer)
}

#[derive(Clone, Copy)]
struct Builder {
    depth: usize,
}

impl Builder {
    fn deeper<E: de::Error>(self) -> Result<Self, E> {
        if self.depth == MAX_DEPTH {
            return Err(E::custom(TOO_DEEP));
        }
        Ok(Self {
            depth: self.depth + 1,
        })
    }
}

impl<'de> DeserializeSeed<'de> for Builder {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> de::Visitor<'de> for Builder {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i128<E: de::Error>(self, value: i128) -> Result<Value, E> {
        self.visit_f64(value as f64)
    }

    fn visit_u128<E: de::Error>(self, value: u128) -> Result<Value, E> {
        self.visit_f64(value as f64)
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Value, E> {
        let number = Number::from_f64(value).map(Value::Number);
        number.ok_or_else(|| E::custom("a number is not finite"))
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        let inner = self.deeper()?;
        let mut items = Vec::new();
        while let Some(item) = access.next_element_seed(inner)? {
            if items.len() == MAX_ITEMS {
                return Err(de::Error::custom(TOO_LONG));
            }
            items.push(item);
        }
        Ok(items.into())
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        let inner = self.deeper()?;
        let mut fields = Map::new();
        while let Some(key) = access.next_key::<String>()? {
            if fields.contains_key(&key) {
                return Err(de::Error::custom("a field is given twice"));
            }
            fields.insert(key, access.next_value_seed(inner)?);
        }
        Ok(fields.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn problem(text: &str) -> String {
        parse_json(text).unwrap_err().to_string()
    }

    #[test]
    fn each_limit_is_named_with_its_line() {
        let list = |items| format!("\n[{}0]", "0,".repeat(items - 1));
        assert!(parse_json(&list(MAX_ITEMS)).is_ok());
        assert_eq!(
            problem(&list(MAX_ITEMS + 1)),
            format!("{TOO_LONG}, at line 2")
        );
        assert_eq!(problem(&"[".repeat(65)), format!("{TOO_DEEP}, at line 1"));
        assert_eq!(
            problem(r#"{"a":1,"a":2}"#),
            "a field is given twice, at line 1"
        );
    }

    #[test]
    fn comments_and_trailing_commas_are_named() {
        for text in ["{\n// note\n}", "{\"a\": 1,\n}", "[1,\n]"] {
            assert!(
                problem(text).ends_with("trailing commas, at line 2"),
                "{text}"
            );
        }
    }
}
