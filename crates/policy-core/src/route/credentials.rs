//! The key and the caller's own headers, checked and ready to send.

use super::url::Login;
use crate::{
    diagnose::KeySource,
    http::Header,
    input::{InputError, ensure, looks_like_variable, trimmed, unquoted},
};

const MAX_HEADERS: usize = 32;
const MAX_VALUE_BYTES: usize = 16 << 10;
/// Headers that frame the message, which only the transport may set.
const RESERVED: [&str; 6] = [
    "content-length",
    "transfer-encoding",
    "connection",
    "upgrade",
    "expect",
    "accept-encoding",
];

names! {
    /// The header that carries the key.
    Auth {
        Bearer = "bearer": "`Authorization: Bearer`; the default of the OpenAI APIs.",
        XApiKey = "x-api-key": "`x-api-key`; the default of Anthropic Messages.",
        ApiKey = "api-key": "`api-key`; the default on Azure.",
    }
}

impl Auth {
    fn header(self, key: &str) -> Header {
        match self {
            Self::Bearer => ("authorization".to_owned(), format!("Bearer {key}")),
            Self::XApiKey | Self::ApiKey => (self.name().to_owned(), key.to_owned()),
        }
    }
}

/// A key, or the lack of one, and where it came from.
#[derive(Clone, Default)]
pub(crate) struct Key {
    pub secret: Option<String>,
    /// Unknown in a simulation.
    pub source: Option<KeySource>,
    pub variable: Option<String>,
    /// The header that the user chose, or that the key's variable implies.
    pub auth: Option<Auth>,
}

impl Key {
    pub fn absent() -> Self {
        Self {
            source: Some(KeySource::None),
            ..Self::default()
        }
    }

    /// A key that was pasted with more around it is refused, not cleaned: the agent would be given
    /// the same text and fail, where the probe had passed.
    pub fn new(text: &str, source: KeySource) -> Result<Self, InputError> {
        let key = header_value(text, "the key")?;
        if key.is_empty() {
            return Ok(Self::absent());
        }
        ensure(
            unquoted(key).is_none(),
            "",
            "the key is in quotes; remove them",
        )?;
        let has_scheme = key.to_ascii_lowercase().contains("bearer ");
        ensure(
            !has_scheme,
            "",
            "the key has the word Bearer before it; give the key alone",
        )?;
        ensure(
            !is_assignment(key),
            "",
            "the key has NAME= before it; give the key alone",
        )?;
        Ok(Self {
            secret: Some(key.to_owned()),
            source: Some(source),
            ..Self::default()
        })
    }
}

/// Whether the text is a line of a shell script or an env file. Base64's padding is none.
fn is_assignment(text: &str) -> bool {
    let Some((name, value)) = text.split_once('=') else {
        return false;
    };
    let name = name.trim_start_matches("export ").trim();
    let lower = name.to_ascii_lowercase();
    let names_a_key =
        name == name.to_ascii_uppercase() || lower.ends_with("key") || lower.ends_with("token");
    looks_like_variable(name) && names_a_key && !value.trim_matches('=').is_empty()
}

/// Everything secret that a request carries.
#[derive(Clone, Default)]
pub(crate) struct Credentials {
    pub key: Key,
    /// The URL's userinfo.
    pub login: Option<Login>,
    /// The caller's own, with names in lower case.
    pub headers: Vec<Header>,
}

impl Credentials {
    /// The headers to send. Of two with one name, the later counts.
    pub fn headers(&self, auth: Auth) -> impl Iterator<Item = Header> {
        let basic = self
            .login
            .iter()
            .map(|login| ("authorization".to_owned(), login.basic()));
        let key = self.key.secret.iter().map(move |key| auth.header(key));
        basic.chain(key).chain(self.headers.iter().cloned())
    }

    /// Whether there is a key, and nothing but the prober has a say in which header carries it.
    pub fn may_move_key(&self) -> bool {
        let has_own_authorization = self.headers.iter().any(|(name, _)| name == "authorization");
        self.key.secret.is_some()
            && self.key.auth.is_none()
            && self.login.is_none()
            && !has_own_authorization
    }

    pub fn key_source(&self) -> Option<KeySource> {
        let sends_others = self.login.is_some() || !self.headers.is_empty();
        match self.key.source {
            Some(KeySource::None) if sends_others => Some(KeySource::Headers),
            source => source,
        }
    }
}

/// Checks the caller's headers, and puts their names in lower case.
pub(crate) fn check_headers(given: &[Header]) -> Result<Vec<Header>, InputError> {
    ensure(given.len() <= MAX_HEADERS, "", "holds more than 32 headers")?;
    let check = |(name, value): &Header| {
        Ok((
            header_name(name)?,
            header_value(value, "a value")?.to_owned(),
        ))
    };
    given.iter().map(check).collect()
}

pub(crate) fn header_name(name: &str) -> Result<String, InputError> {
    let name = name.trim().to_ascii_lowercase();
    let is_token = name
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
    let is_name = is_token && (1..=256).contains(&name.len());
    ensure(
        is_name,
        "",
        "a header's name may hold only letters, digits and -_.",
    )?;
    ensure(
        !RESERVED.contains(&name.as_str()),
        "",
        "a header that frames the message cannot be set",
    )?;
    Ok(name)
}

fn header_value<'a>(value: &'a str, what: &str) -> Result<&'a str, InputError> {
    let value = trimmed(value);
    let problem = if value.contains(['\n', '\r']) {
        "has a line break inside"
    } else if value.len() > MAX_VALUE_BYTES {
        "is longer than 16 KiB"
    } else if !value.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        "holds a control or non-ASCII character"
    } else {
        return Ok(value);
    };
    Err(InputError::new("", format!("{what} {problem}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_with_more_around_it_is_refused_by_name() {
        let pasted = [
            ("'sk-1'", "quotes"),
            ("bearer sk-1", "Bearer"),
            ("Authorization: Bearer sk-1", "Bearer"),
            ("export OPENAI_API_KEY=\"sk-1\"", "NAME="),
            ("api_key = sk-1", "NAME="),
        ];
        for (text, named) in pasted {
            let error = Key::new(text, KeySource::Option).err().unwrap();
            assert!(error.problem().contains(named) && !error.problem().contains("sk-1"));
        }
    }

    #[test]
    fn base64_is_no_assignment() {
        for key in ["QUJDRA==", "ABC1=", "id=1:secret=2"] {
            assert_eq!(
                Key::new(key, KeySource::Option).unwrap().secret.unwrap(),
                key
            );
        }
    }
}
