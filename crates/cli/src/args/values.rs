//! Readers of flags' values. Their errors say what is expected, and quote nothing.

use std::str::FromStr;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use policy_core::InputError;

/// A header whose value is in a variable.
#[derive(Clone)]
pub struct HeaderVariable {
    pub header: String,
    pub variable: String,
}

/// Offers one of the core's closed sets to clap, for its help and completions.
pub fn one_of<T>(all: &'static [T], name: fn(T) -> &'static str) -> impl TypedValueParser<Value = T>
where
    T: Copy + FromStr<Err = InputError> + Send + Sync,
{
    let names = all.iter().map(|&value| PossibleValue::new(name(value)));
    PossibleValuesParser::new(names).try_map(|text| text.parse())
}

pub fn header_variable(text: &str) -> Result<HeaderVariable, &'static str> {
    let (header, variable) = text
        .split_once('=')
        .ok_or("expected a header's name, =, and a variable's name")?;
    Ok(HeaderVariable {
        header: header.to_owned(),
        variable: variable.to_owned(),
    })
}

pub fn concurrency(text: &str) -> Result<u32, String> {
    // Zero is out of range, so what is no number gets the message with the range.
    let asked = text.trim().parse().unwrap_or(0);
    policy_core::batch::concurrency(Some(asked)).map_err(|error| error.problem().to_owned())
}

pub fn tokens(text: &str) -> Result<u32, &'static str> {
    let expected = "expected a whole number of tokens, such as 32768";
    text.trim().parse().map_err(|_| expected)
}
