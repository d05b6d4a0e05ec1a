//! The request's headers, and which key may go in them.

use std::borrow::Cow;

use super::{Env, TargetSpec, url::Url, variable};
use crate::{Api, InputError, input::ensure};

pub(crate) const USER_AGENT: &str = concat!("inferprobe/", env!("CARGO_PKG_VERSION"));
const OWN_KEY_VARIABLE: &str = "INFERPROBE_API_KEY";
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

/// A request header's name, in lower case, and its value.
pub type Header = (Cow<'static, str>, Cow<'static, str>);

names! {
    /// The header that carries the key.
    Auth {
        Bearer = "bearer": "`Authorization: Bearer`; the default of the OpenAI APIs.",
        XApiKey = "x-api-key": "`x-api-key`; the default of Anthropic Messages.",
        ApiKey = "api-key": "`api-key`; the default on Azure.",
    }
}

struct Vendor {
    origin: &'static str,
    base_variable: &'static str,
    keys: &'static [(&'static str, Option<Auth>)],
}

const OPENAI: Vendor = Vendor {
    origin: "https://api.openai.com:443",
    base_variable: "OPENAI_BASE_URL",
    keys: &[("OPENAI_API_KEY", None)],
};
const ANTHROPIC: Vendor = Vendor {
    origin: "https://api.anthropic.com:443",
    base_variable: "ANTHROPIC_BASE_URL",
    keys: &[
        ("ANTHROPIC_API_KEY", None),
        ("ANTHROPIC_AUTH_TOKEN", Some(Auth::Bearer)),
    ],
};

/// The API's own vendor, then the other.
fn vendors(api: Api) -> [&'static Vendor; 2] {
    if api == Api::Messages {
        [&ANTHROPIC, &OPENAI]
    } else {
        [&OPENAI, &ANTHROPIC]
    }
}

pub(super) fn base_variable(api: Api) -> &'static str {
    vendors(api)[0].base_variable
}

impl Vendor {
    /// Whether the URL is the vendor's own, or lies under the one in its base-URL variable.
    fn owns(&self, url: &Url, path: &str, env: &Env) -> bool {
        let under = |base: Url| {
            let rest = path
                .strip_prefix(base.stem())
                .filter(|rest| rest.starts_with('/'));
            base.origin == url.origin
                && rest.is_some_and(|rest| !rest.contains("/.") && !rest.contains("/%2"))
        };
        let base = variable(env, self.base_variable).and_then(|base| Url::parse(base, "").ok());
        url.origin == self.origin || base.is_some_and(under)
    }
}

/// A key, the field or variable that it came from, and the header that this source implies.
type Key<'a> = (&'a str, &'a str, Option<Auth>);

fn ambient_key<'a>(url: &Url, path: &str, api: Api, env: &'a Env) -> Option<Key<'a>> {
    if let Some(key) = env.get(OWN_KEY_VARIABLE) {
        return Some((key, OWN_KEY_VARIABLE, None));
    }
    let mut keys = vendors(api)
        .into_iter()
        .filter(|vendor| vendor.owns(url, path, env))
        .flat_map(|vendor| vendor.keys);
    keys.find_map(|&(name, auth)| Some((variable(env, name)?, name, auth)))
}

/// The value of a variable that the user named. The name is repeated only if it cannot be a key.
fn named<'a>(env: &'a Env, name: &str, field: &str) -> Result<&'a str, InputError> {
    let name = name.trim();
    env.get(name).ok_or_else(|| {
        let upper = name
            .bytes()
            .all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_');
        match upper && name.split('_').all(|word| word.len() < 16) {
            true => InputError::new(field, &format!("the variable {name} is not set")),
            false => InputError::new(
                field,
                "names no variable that is set; give the variable's name, not its value",
            ),
        }
    })
}

fn checked<'a>(value: &'a str, field: &str, what: &str) -> Result<&'a str, InputError> {
    let value = value.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    let problem = match value {
        _ if value.contains(['\n', '\r']) => "has a line break inside",
        _ if value.len() > MAX_VALUE_BYTES => "is longer than 16 KiB",
        _ if !value.bytes().all(|byte| matches!(byte, b' '..=b'~')) => {
            "holds a control or non-ASCII character"
        }
        _ => return Ok(value),
    };
    Err(InputError::new(field, &format!("{what} {problem}")))
}

/// Names are in lower case, each once. Without `ambient`, only a key that `spec` names is sent.
pub(super) fn build(
    spec: &TargetSpec,
    (url, path): (&Url, &str),
    api: Api,
    env: &Env,
    ambient: bool,
) -> Result<Vec<Header>, InputError> {
    let accept = if spec.stream == Some(true) {
        "text/event-stream, application/json"
    } else {
        "application/json"
    };
    let fixed = [
        ("user-agent", USER_AGENT),
        ("content-type", "application/json"),
        ("accept", accept),
        ("accept-encoding", "identity"),
    ];
    let version = (api == Api::Messages).then_some(("anthropic-version", "2023-06-01"));
    let mut headers: Vec<Header> = fixed
        .into_iter()
        .chain(version)
        .map(|(name, value)| (name.into(), value.into()))
        .collect();
    let mut set = |name: &str, value: &str| {
        headers.retain(|(known, _)| known != name);
        headers.push((name.to_owned().into(), value.to_owned().into()));
    };
    if let Some(credentials) = &url.credentials {
        set("authorization", credentials);
    }

    let key = match (&spec.api_key, &spec.api_key_env) {
        (Some(_), Some(_)) => {
            return Err(InputError::new(
                "apiKeyEnv",
                "cannot stand beside another key",
            ));
        }
        (Some(key), None) => Some((key.as_str(), "apiKey", None)),
        (None, Some(name)) => Some((named(env, name, "apiKeyEnv")?, "apiKeyEnv", None)),
        (None, None) => ambient.then(|| ambient_key(url, path, api, env)).flatten(),
    };
    if let Some((key, source, implied)) = key {
        let usual = match api {
            Api::Messages => Auth::XApiKey,
            _ if url.is_azure() => Auth::ApiKey,
            _ => Auth::Bearer,
        };
        match (
            checked(key, source, "the key")?,
            spec.auth.or(implied).unwrap_or(usual),
        ) {
            ("", _) => {}
            (key, Auth::Bearer) => set("authorization", &format!("Bearer {key}")),
            (key, auth) => set(auth.name(), key),
        }
    }

    for (field, given) in [("headers", &spec.headers), ("headerEnv", &spec.header_env)] {
        let given = given.as_ref().map_or(&[][..], |given| &given.0);
        ensure(
            given.len() <= MAX_HEADERS,
            field,
            "holds more than 32 headers",
        )?;
        for (name, value) in given {
            let name = header_name(name, field)?;
            let value = if field == "headers" {
                value
            } else {
                named(env, value, field)?
            };
            set(&name, checked(value, field, "a value")?);
        }
    }
    Ok(headers)
}

pub(crate) fn header_name(name: &str, field: &str) -> Result<String, InputError> {
    let name = name.trim().to_ascii_lowercase();
    let token = name
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
    ensure(
        token && (1..=256).contains(&name.len()),
        field,
        "a header's name may hold only letters, digits and -_.",
    )?;
    ensure(
        !RESERVED.contains(&name.as_str()),
        field,
        "a header that frames the message cannot be set",
    )?;
    Ok(name)
}
