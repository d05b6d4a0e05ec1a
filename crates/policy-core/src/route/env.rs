//! Environment variables, which the caller passes in.

use crate::input::{InputError, Strings, looks_like_variable, trimmed};

/// Environment variables by name.
pub type Env = Strings;

/// Every variable that is read without being named in an option, so that a caller need copy no other.
#[rustfmt::skip]
pub(crate) const USUAL_VARIABLES: &[&str] = &[
    "INFERPROBE_API_KEY",
    "OPENAI_BASE_URL", "OPENAI_API_KEY",
    "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN",
    "https_proxy", "HTTPS_PROXY", "http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY", "no_proxy", "NO_PROXY",
    "SSL_CERT_FILE", "SSL_CERT_DIR", "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE", "NODE_EXTRA_CA_CERTS",
];

/// A variable's trimmed value, unless it is unset or blank.
pub(crate) fn variable<'a>(env: &'a Env, name: &str) -> Option<&'a str> {
    debug_assert!(USUAL_VARIABLES.contains(&name), "{name} is not listed");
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
