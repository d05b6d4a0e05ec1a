//! Matching an object's keys with a struct's fields, in any spelling.

use serde_json::{Map, Value};

use super::{
    error::{InputError, Segment},
    spelling::is_same_name,
};

/// A struct's field of this name is given the keys that the struct does not know. It stands for
/// serde's `flatten`, which would lose the path of an error.
pub(super) const GROUP: &str = "checks";

/// What users call a field when they guess.
const GUESSES: &[(&str, &str)] = &[
    ("timeout", "attemptTimeout"),
    ("retries", "attempts"),
    ("maxRetries", "attempts"),
    ("baseUrl", "url"),
    ("endpoint", "url"),
    ("token", "apiKeyEnv"),
];

/// What to do with a key that is no field.
#[derive(Clone, Copy)]
pub(super) enum Unknown {
    Skip,
    /// For a group, the message also lists the fields of the struct around it.
    Refuse {
        outer_fields: &'static [&'static str],
    },
}

/// An object's values, in the order of a struct's fields.
pub(super) struct Matched<'a> {
    pub values: Vec<&'a Value>,
    /// An object of the keys that are left for [`GROUP`].
    pub group: Value,
}

impl<'a> Matched<'a> {
    pub fn new(
        object: &'a Map<String, Value>,
        fields: &[&'static str],
        unknown: Unknown,
    ) -> Result<Self, InputError> {
        let mut matched = Self {
            values: vec![&Value::Null; fields.len()],
            group: Map::new().into(),
        };
        for (key, value) in object {
            let position = fields
                .iter()
                .position(|field| *field != GROUP && is_same_name(field, key));
            if let Some(position) = position {
                if value.is_null() {
                    continue;
                }
                if !std::mem::replace(&mut matched.values[position], value).is_null() {
                    return Err(InputError::new(fields[position], "is given twice"));
                }
            } else if fields.contains(&GROUP) {
                matched.group[key] = value.clone();
            } else if let Unknown::Refuse { outer_fields } = unknown {
                return Err(unknown_field(key, &[outer_fields, fields].concat()));
            }
        }
        Ok(matched)
    }
}

/// The key is shown only if it is a slip or a usual guess, since any other may be a misplaced secret.
fn unknown_field(key: &str, fields: &[&str]) -> InputError {
    let known: Vec<&str> = fields
        .iter()
        .copied()
        .filter(|field| *field != GROUP)
        .collect();
    let choices = format!("expected one of {}", known.join(", "));
    let guess = GUESSES.iter().find(|(guess, _)| is_same_name(guess, key));
    let is_meant =
        |field: &&&str| guess.map_or_else(|| is_slip(key, field), |(_, meant)| meant == *field);
    if let Some(field) = known.iter().find(is_meant) {
        return InputError::new(key, format!("unknown field, perhaps {field}; {choices}"));
    }
    if guess.is_some() {
        return InputError::new(key, format!("unknown field, {choices}"));
    }
    InputError::new("", format!("has an unknown field; {choices}"))
        .under(Segment::Unshown(key.to_owned()))
}

fn is_slip(key: &str, field: &str) -> bool {
    key.len() < 32
        && key.bytes().all(|byte| byte.is_ascii_graphic())
        && strsim::levenshtein(&key.to_ascii_lowercase(), &field.to_ascii_lowercase()) <= 2
}
