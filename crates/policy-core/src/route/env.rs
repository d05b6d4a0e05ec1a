//! Environment variables, which the caller passes in.

use crate::input::{InputError, Strings, looks_like_variable, trimmed};

/// Environment variables by name.
pub type Env = Strings;

/// A variable's trimmed value, unless it is unset or blank.
pub(crate) fn variable<'a>(env: &'a Env, name: &str) -> Option<&'a str> {
    let value = env.get(name).map(|value| trimmed(value));
    value.filter(|value| !value.is_empty())
}

/// The value of a variable that the user named in `field`. The name is repeated only if it cannot be a key.
pub(crate) fn named_variable<'a>(
    env: &'a Env,
    name: &str,
    field: &str,
) -> Result<&'a str, InputError> {
    let name = name.trim();
    if let Some(value) = env.get(name) {
        return Ok(value);
    }
    let is_a_value = env.values().any(|value| value.trim() == name);
    if looks_like_variable(name) && name == name.to_ascii_uppercase() && !is_a_value {
        return Err(InputError::new(
            field,
            format!("the variable {name} is not set"),
        ));
    }
    let problem = "names no variable that is set; give the variable's name, not its value";
    Err(InputError::new(field, problem))
}
