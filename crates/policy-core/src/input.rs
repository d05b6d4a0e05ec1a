//! Reading what users wrote, with errors that name the field and never repeat its value.

use std::fmt;

use serde::Serialize;

use crate::json::{self, Json, Look};

/// The most that a targets file, a scenario or any other one input may hold.
pub const MAX_INPUT_BYTES: usize = 32 << 20;

/// Input that was refused before anything was sent. As JSON it is `[field, problem]`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct InputError(Box<[String; 2]>);

impl InputError {
    /// Refuses `field` for `problem`.
    pub fn new(field: &str, problem: &str) -> Self {
        Self(Box::new([field.to_owned(), problem.to_owned()]))
    }

    /// A path such as `targets[2].policy.delay`, a variable's name, or empty for the whole input.
    pub fn field(&self) -> &str {
        &self.0[0]
    }

    /// What is wrong, and what to write instead.
    pub fn problem(&self) -> &str {
        &self.0[1]
    }

    /// The same error, seen from the value that holds the field.
    pub fn within(self, parent: &str) -> Self {
        let field = self.field();
        let dot = if parent.is_empty() || field.is_empty() || field.starts_with('[') {
            ""
        } else {
            "."
        };
        Self::new(&[parent, dot, field].concat(), self.problem())
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.field() {
            "" => f.write_str(self.problem()),
            field => write!(f, "{field}: {}", self.problem()),
        }
    }
}

impl std::error::Error for InputError {}

pub(crate) fn ensure(holds: bool, field: &str, problem: &str) -> Result<(), InputError> {
    if holds {
        Ok(())
    } else {
        Err(InputError::new(field, problem))
    }
}

pub(crate) fn expected(what: &str) -> InputError {
    InputError::new("", &format!("expected {what}"))
}

/// Parses a user's JSON text.
pub fn parse_json(text: &str) -> Result<Json<'_>, InputError> {
    ensure(
        text.len() <= MAX_INPUT_BYTES,
        "",
        "the input is larger than 32 MiB",
    )?;
    json::parse(text).map_err(|syntax| {
        let rest = text.get(syntax.offset..).unwrap_or_default();
        let problem = match syntax {
            json::Syntax { too_deep: true, .. } => "JSON nested more than 64 deep",
            json::Syntax { cut: true, .. } => "JSON that stops before its end",
            _ if rest.starts_with(['/', '}', ']']) => {
                "not valid JSON, which has no comments or trailing commas"
            }
            _ => "not valid JSON",
        };
        InputError::new(
            "",
            &format!("{problem}, at line {}", line_at(text, syntax.offset)),
        )
    })
}

/// The line, from 1, that holds a byte offset.
pub fn line_at(text: &str, offset: usize) -> usize {
    1 + text
        .bytes()
        .take(offset)
        .filter(|&byte| byte == b'\n')
        .count()
}

/// A type that users write, in JSON or in a format that maps to it.
pub trait FromJson: Sized {
    /// Reads and checks a value. A missing one is null.
    fn from_json(json: &Json) -> Result<Self, InputError>;
}

/// Reads a value that is called `name` in errors.
pub(crate) fn read<T: FromJson>(json: &Json, name: &str) -> Result<T, InputError> {
    T::from_json(json).map_err(|error| error.within(name))
}

/// A string or a number as text, so that files, flags and objects share one parser.
pub(crate) fn scalar<'a>(json: &'a Json) -> &'a str {
    match json {
        Json::String(text) => text,
        Json::Number((digits, _)) => digits,
        _ => "",
    }
}

impl FromJson for String {
    fn from_json(json: &Json) -> Result<Self, InputError> {
        json.as_str()
            .map(str::to_owned)
            .ok_or_else(|| expected("a string"))
    }
}

impl FromJson for bool {
    fn from_json(json: &Json) -> Result<Self, InputError> {
        match json {
            Json::Bool(value) => Ok(*value),
            Json::Null => Ok(false),
            _ => Err(expected("true or false")),
        }
    }
}

impl FromJson for f64 {
    fn from_json(json: &Json) -> Result<Self, InputError> {
        let number = json::millionths(scalar(json))
            .filter(|&number| number < u64::MAX && json.as_str().is_none());
        number
            .map(|number| number as f64 / 1e6)
            .ok_or_else(|| expected("a plain decimal number, not negative"))
    }
}

fn whole_number(json: &Json, most: u64) -> Result<u64, InputError> {
    let number = json.as_u64().filter(|&number| number <= most);
    number.ok_or_else(|| expected(&format!("a whole number from 0 to {most}")))
}

macro_rules! whole_numbers {
    ($($type:ty => $most:expr),+) => {$(
        impl FromJson for $type {
            fn from_json(json: &Json) -> Result<Self, InputError> {
                whole_number(json, $most.into()).map(|number| number as Self)
            }
        }
    )+};
}
whole_numbers!(u8 => u8::MAX, u16 => 999u16, u32 => u32::MAX, u64 => (1u64 << 53) - 1);

impl<T: FromJson> FromJson for Option<T> {
    fn from_json(json: &Json) -> Result<Self, InputError> {
        if matches!(json, Json::Null) {
            Ok(None)
        } else {
            T::from_json(json).map(Some)
        }
    }
}

pub(crate) fn at_index(error: InputError, index: usize) -> InputError {
    error.within(&format!("[{index}]"))
}

impl<T: FromJson> FromJson for Vec<T> {
    fn from_json(json: &Json) -> Result<Self, InputError> {
        let mut items = Self::new();
        for item in json.as_array().ok_or_else(|| expected("a list"))? {
            items.push(T::from_json(item).map_err(|error| at_index(error, items.len()))?);
        }
        Ok(items)
    }
}

/// Strings by name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "codegen", derive(schemars::JsonSchema, ts_rs::TS))]
pub struct Strings(
    #[cfg_attr(
        feature = "codegen",
        schemars(with = "std::collections::BTreeMap<String, String>")
    )]
    #[cfg_attr(feature = "codegen", ts(type = "Record<string, string>"))]
    pub Vec<(String, String)>,
);

impl Strings {
    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        self.0
            .iter()
            .find(|(known, _)| known == name)
            .map(|(_, value)| value.as_str())
    }
}

impl FromJson for Strings {
    fn from_json(json: &Json) -> Result<Self, InputError> {
        let refuse = || expected("an object of strings");
        let Json::Object(fields) = json else {
            return Err(refuse());
        };
        let mut pairs = Vec::new();
        for (name, value) in fields {
            pairs.push((
                name.as_ref().to_owned(),
                value.as_str().ok_or_else(refuse)?.to_owned(),
            ));
        }
        Ok(Self(pairs))
    }
}

/// Whether two spellings name one field: `attemptTimeout`, `attempt_timeout` and `Attempt-Timeout` do.
pub fn is_same_field(one: &str, other: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = u8> {
        name.bytes()
            .filter(|byte| !b"_-$ ".contains(byte))
            .map(|byte| byte.to_ascii_lowercase())
    }
    letters(one).eq(letters(other))
}

fn camel_case(name: &str) -> String {
    let mut capital = false;
    let letter = |c: char| {
        let capital = std::mem::replace(&mut capital, c == '_');
        (c != '_').then(|| if capital { c.to_ascii_uppercase() } else { c })
    };
    name.chars().filter_map(letter).collect()
}

/// An object's values, in the order of a struct's fields.
pub(crate) struct Fields<'a> {
    names: &'static [&'static str],
    values: Vec<Option<&'a Json<'a>>>,
    next: usize,
}

impl<'a> Fields<'a> {
    pub(crate) fn new(
        json: &'a Json<'a>,
        names: &'static [&'static str],
        strict: bool,
    ) -> Result<Self, InputError> {
        let Json::Object(fields) = json else {
            return Err(expected("an object"));
        };
        let mut values = vec![None; names.len()];
        for (key, value) in fields {
            match names.iter().position(|name| is_same_field(name, key)) {
                Some(index) if values[index].replace(value).is_some() => {
                    return Err(InputError::new(&camel_case(names[index]), "is given twice"));
                }
                None if strict => {
                    let shown: String = key.chars().filter(|c| !c.is_control()).take(32).collect();
                    let problem = format!(
                        "unknown field, expected one of {}",
                        camel_case(&names.join(", "))
                    );
                    return Err(InputError::new(&shown, &problem));
                }
                _ => {}
            }
        }
        Ok(Self {
            names,
            values,
            next: 0,
        })
    }

    pub(crate) fn next<T: FromJson>(&mut self) -> Result<T, InputError> {
        self.next += 1;
        T::from_json(self.value()).map_err(|error| self.blame(error))
    }

    fn value(&self) -> &'a Json<'a> {
        self.values[self.next - 1].unwrap_or(&Json::Null)
    }

    fn blame(&self, error: InputError) -> InputError {
        error.within(&camel_case(self.names[self.next - 1]))
    }
}

/// Reads a struct from an object. A `strict` one refuses fields that it does not know; an `open` one skips them.
macro_rules! from_object {
    (strict $($rest:tt)+) => { $crate::input::from_object!(true, $($rest)+); };
    (open $($rest:tt)+) => { $crate::input::from_object!(false, $($rest)+); };
    ($strict:literal, $type:ty { $($field:ident),+ $(,)? }) => {
        impl $crate::FromJson for $type {
            fn from_json(json: &$crate::Json) -> Result<Self, $crate::InputError> {
                let mut fields = $crate::input::Fields::new(json, &[$(stringify!($field)),+], $strict)?;
                Ok(Self { $($field: fields.next()?),+ })
            }
        }
    };
}
pub(crate) use from_object;
