//! The serde deserializer for what users write.
//!
//! It differs from serde_json's in three ways: a field's name may be in any case and have `_` or `-`
//! between words, `3.0` is a whole number, and an error has the path to its value but never the value.

use std::str::FromStr;

use serde::{
    Deserialize,
    de::{self, DeserializeOwned, DeserializeSeed, Deserializer, IntoDeserializer, Visitor},
    forward_to_deserialize_any,
};
use serde_json::{Map, Value};

use super::{
    error::{InputError, Segment, expected},
    fields::{GROUP, Matched, Unknown},
};

/// The name under which a type asks for a duration's text.
pub(crate) const DURATION: &str = "Duration";
/// The name under which a type asks to be given an object whole, to read as a struct, and any other
/// value as it is.
pub(crate) const TEXT_OR_STRUCT: &str = "TextOrStruct";
/// The largest whole number that every JSON reader keeps exact.
const MAX_EXACT: u64 = (1 << 53) - 1;

/// Where a tree came from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Source {
    /// A file or a flag.
    Text,
    /// A JavaScript object, whose author may well think that a bare number is in milliseconds.
    JavaScript,
    /// A stored report, in which a later release may have put fields that this one does not know.
    Report,
}

pub(crate) fn read<T: DeserializeOwned>(value: &Value, source: Source) -> Result<T, InputError> {
    T::deserialize(Reader {
        value,
        source,
        outer_fields: &[],
    })
}

/// Reads a string or a number through `FromStr`, so that files, flags and objects share one parser.
pub(crate) fn parsed<'de, D, T>(deserializer: D, kind: &'static str) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: FromStr<Err = InputError>,
{
    let text = deserializer.deserialize_newtype_struct(kind, ScalarText)?;
    text.parse().map_err(de::Error::custom)
}

struct ScalarText;

impl<'de> Visitor<'de> for ScalarText {
    type Value = String;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("a string or a number")
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, inner: D) -> Result<String, D::Error> {
        Ok(match Value::deserialize(inner)? {
            Value::String(text) => text,
            Value::Number(number) => number.to_string(),
            // No parser takes this, so each says in its own words what it expected.
            _ => String::new(),
        })
    }
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    value: &'a Value,
    source: Source,
    /// For a group, the fields of the struct around it.
    outer_fields: &'static [&'static str],
}

impl<'a> Reader<'a> {
    fn child<'b>(self, value: &'b Value) -> Reader<'b> {
        Reader {
            value,
            source: self.source,
            outer_fields: &[],
        }
    }

    fn whole_number(self, most: u64) -> Result<u64, InputError> {
        if self.value.is_string() {
            return Err(expected("a whole number, with no quotes"));
        }
        let fits = |number: &f64| number.fract() == 0.0 && (0.0..=most as f64).contains(number);
        let number = self.value.as_f64().filter(fits).map(|number| number as u64);
        number.ok_or_else(|| expected(format_args!("a whole number from 0 to {most}")))
    }

    fn object(self) -> Result<&'a Map<String, Value>, InputError> {
        self.value.as_object().ok_or_else(|| expected("an object"))
    }

    fn refuse_likely_milliseconds(self) -> Result<(), InputError> {
        if self.value.as_f64().is_none_or(|number| number < 1000.0) {
            return Ok(());
        }
        let number = self.value;
        let problem = format!(r#"a bare number means seconds; write "{number}ms" or "{number}s""#);
        Err(InputError::new("", problem))
    }

    fn fields(self, names: &'static [&'static str]) -> Result<Fields<'a>, InputError> {
        let unknown = match self.source {
            Source::Text | Source::JavaScript => Unknown::Refuse {
                outer_fields: self.outer_fields,
            },
            Source::Report => Unknown::Skip,
        };
        let matched = Matched::new(self.object()?, names, unknown)?;
        Ok(Fields {
            source: self.source,
            names,
            matched,
            next: 0,
        })
    }

    /// A call's arguments, as the fields that they stand for.
    fn arguments(self, names: &'static [&'static str]) -> Result<Fields<'a>, InputError> {
        let list = self.value.as_array().ok_or_else(|| expected("a list"))?;
        let matched = Matched {
            values: list.iter().collect(),
            group: Value::Null,
        };
        Ok(Fields {
            source: self.source,
            names,
            matched,
            next: 0,
        })
    }
}

impl<'de> Deserializer<'de> for Reader<'_> {
    type Error = InputError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, InputError> {
        match self.value {
            Value::Null => visitor.visit_unit(),
            Value::Bool(value) => visitor.visit_bool(*value),
            Value::Number(number) => match (number.as_u64(), number.as_i64()) {
                (Some(whole), _) => visitor.visit_u64(whole),
                (_, Some(negative)) => visitor.visit_i64(negative),
                _ => visitor.visit_f64(number.as_f64().unwrap_or_default()),
            },
            Value::String(text) => visitor.visit_str(text),
            Value::Array(_) => self.deserialize_seq(visitor),
            Value::Object(_) => self.deserialize_map(visitor),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, InputError> {
        let value = self
            .value
            .as_bool()
            .or(self.value.is_null().then_some(false));
        visitor.visit_bool(value.ok_or_else(|| expected("true or false"))?)
    }

    fn deserialize_u8<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, InputError> {
        visitor.visit_u64(self.whole_number(u8::MAX.into())?)
    }

    fn deserialize_u16<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, InputError> {
        visitor.visit_u64(self.whole_number(u16::MAX.into())?)
    }

    fn deserialize_u32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, InputError> {
        visitor.visit_u64(self.whole_number(u32::MAX.into())?)
    }

    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, InputError> {
        visitor.visit_u64(self.whole_number(MAX_EXACT)?)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, InputError> {
        visitor.visit_f64(self.value.as_f64().ok_or_else(|| expected("a number"))?)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, InputError> {
        visitor.visit_str(self.value.as_str().ok_or_else(|| expected("a string"))?)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, InputError> {
        match self.value {
            Value::Null => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        kind: &'static str,
        visitor: V,
    ) -> Result<V::Value, InputError> {
        if kind == DURATION && self.source == Source::JavaScript {
            self.refuse_likely_milliseconds()?;
        }
        if kind == TEXT_OR_STRUCT && !self.value.is_object() {
            return self.deserialize_any(visitor);
        }
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, InputError> {
        let items = self.value.as_array().ok_or_else(|| expected("a list"))?;
        visitor.visit_seq(Items {
            reader: self,
            rest: items.iter().enumerate(),
        })
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, InputError> {
        visitor.visit_map(Entries {
            reader: self,
            rest: self.object()?.iter(),
            current: None,
        })
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, InputError> {
        visitor.visit_seq(self.fields(fields)?)
    }

    /// An enum is an object of one field, named after the variant.
    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, InputError> {
        let (name, value) = self
            .object()?
            .iter()
            .next()
            .ok_or_else(|| expected("a name"))?;
        visitor.visit_enum(Variant {
            name,
            arguments: self.child(value),
        })
    }

    forward_to_deserialize_any! {
        i8 i16 i32 i64 f32 char str bytes byte_buf unit unit_struct tuple tuple_struct identifier
        ignored_any
    }
}

struct Items<'a> {
    reader: Reader<'a>,
    rest: std::iter::Enumerate<std::slice::Iter<'a, Value>>,
}

impl<'de> de::SeqAccess<'de> for Items<'_> {
    type Error = InputError;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, InputError> {
        let Some((index, item)) = self.rest.next() else {
            return Ok(None);
        };
        let item = seed.deserialize(self.reader.child(item));
        item.map(Some).map_err(|error| error.at(index))
    }
}

/// A struct's values, which serde takes as a list in the order of its fields. One that is left out is null.
struct Fields<'a> {
    source: Source,
    names: &'static [&'static str],
    matched: Matched<'a>,
    next: usize,
}

impl Fields<'_> {
    fn reader(&self) -> Reader<'_> {
        let source = self.source;
        if self.names[self.next] == GROUP {
            return Reader {
                value: &self.matched.group,
                source,
                outer_fields: self.names,
            };
        }
        let value = self.matched.values.get(self.next).unwrap_or(&&Value::Null);
        Reader {
            value,
            source,
            outer_fields: &[],
        }
    }

    fn blame(&self, error: InputError) -> InputError {
        match self.names[self.next] {
            GROUP => error,
            name if self.reader().value.is_null() => InputError::new(name, "is required"),
            name => error.within(name),
        }
    }
}

impl<'de> de::SeqAccess<'de> for Fields<'_> {
    type Error = InputError;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, InputError> {
        let value = seed
            .deserialize(self.reader())
            .map_err(|error| self.blame(error))?;
        self.next += 1;
        Ok(Some(value))
    }
}

/// The entries of a map. Its keys are the user's own, so no error shows one.
struct Entries<'a> {
    reader: Reader<'a>,
    rest: serde_json::map::Iter<'a>,
    current: Option<(&'a String, &'a Value)>,
}

impl<'de> de::MapAccess<'de> for Entries<'_> {
    type Error = InputError;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, InputError> {
        self.current = self.rest.next();
        let Some((key, _)) = self.current else {
            return Ok(None);
        };
        seed.deserialize(self.reader.child(&key.as_str().into()))
            .map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<S::Value, InputError> {
        let (key, value) = self.current.expect("serde asks for a key before its value");
        let value = seed.deserialize(self.reader.child(value));
        value.map_err(|error| error.under(Segment::Unshown(key.clone())))
    }
}

/// A call: its name, and its arguments as a list in the order of the variant's fields.
struct Variant<'a> {
    name: &'a str,
    arguments: Reader<'a>,
}

impl<'de> de::EnumAccess<'de> for Variant<'_> {
    type Error = InputError;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<(S::Value, Self), InputError> {
        Ok((seed.deserialize(self.name.into_deserializer())?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'_> {
    type Error = InputError;

    fn unit_variant(self) -> Result<(), InputError> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<S::Value, InputError> {
        seed.deserialize(self.arguments)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, InputError> {
        self.arguments.deserialize_seq(visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, InputError> {
        visitor.visit_seq(self.arguments.arguments(fields)?)
    }
}
