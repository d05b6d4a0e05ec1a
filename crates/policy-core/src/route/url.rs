//! URLs as people type them.

use std::net::IpAddr;

use base64::{Engine, prelude::BASE64_STANDARD};
use percent_encoding::percent_decode_str;
use serde::Serialize;
use url::{ParseError, Position};

use crate::input::{InputError, ensure, trimmed, unquoted};

const MAX_URL_BYTES: usize = 8 << 10;
const ENDPOINT_SCHEMES: &[&str] = &["http", "https"];
const PROXY_SCHEMES: &[&str] = &["http", "https", "socks4", "socks4a", "socks5", "socks5h"];
/// curl's port for a proxy that names none and does not speak TLS.
const PROXY_PORT: u16 = 1080;
const AZURE_DOMAINS: &[&str] = &[
    ".openai.azure.",
    ".cognitiveservices.azure.",
    ".services.ai.azure.",
    ".api.cognitive.microsoft.",
    ".api.cognitive.azure.",
];
const AZURE_CLOUDS: &[&str] = &["com", "us", "cn"];

/// A URL's user and password; both are secrets.
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "codegen", derive(ts_rs::TS))]
pub struct Login {
    /// The user, decoded.
    pub user: String,
    /// The password, decoded.
    pub password: String,
}

impl Login {
    /// As the value of an authorization header.
    pub(crate) fn basic(&self) -> String {
        let pair = format!("{}:{}", self.user, self.password);
        format!("Basic {}", BASE64_STANDARD.encode(pair))
    }
}

/// A checked URL, with its userinfo kept apart.
#[derive(Clone)]
pub(crate) struct Url {
    url: url::Url,
    port: u16,
    login: Option<Login>,
}

impl Url {
    /// Reads an endpoint's URL as a person gave it: perhaps in quotes and, on this machine, with no scheme.
    pub(crate) fn typed(text: &str) -> Result<Self, InputError> {
        let text = trimmed(text);
        let text = unquoted(text).map_or(text, trimmed);
        ensure(!text.is_empty(), "", "is empty")?;
        if has_scheme(text) {
            return Self::parse(text, ENDPOINT_SCHEMES);
        }
        let url = Self::parse(&format!("http://{text}"), ENDPOINT_SCHEMES)?;
        ensure(
            url.is_loopback(),
            "",
            "has no scheme; start it with https:// or http://",
        )?;
        Ok(url)
    }

    /// Reads an endpoint's URL that an agent's client will be given too, and which must do as it stands.
    pub(crate) fn exact(text: &str) -> Result<Self, InputError> {
        let text = trimmed(text);
        ensure(
            unquoted(text).is_none(),
            "",
            "is in quotes, which a client would keep; remove them",
        )?;
        ensure(
            has_scheme(text),
            "",
            "has no scheme; start it with https:// or http://",
        )?;
        Self::parse(text, ENDPOINT_SCHEMES)
    }

    /// Reads a proxy's URL as curl does: http and port 1080 unless it says otherwise.
    pub(super) fn of_proxy(text: &str) -> Result<Self, InputError> {
        let text = trimmed(text);
        let text = if has_scheme(text) {
            text.to_owned()
        } else {
            format!("http://{text}")
        };
        let mut proxy = Self::parse(&text, PROXY_SCHEMES)?;
        // The parser drops an 80 after `http`, and keeps it after any other scheme.
        let as_unknown_scheme = url::Url::parse(&format!("x{text}")).ok();
        if !proxy.is_tls() {
            proxy.port = as_unknown_scheme
                .and_then(|url| url.port())
                .unwrap_or(PROXY_PORT);
        }
        Ok(proxy)
    }

    fn parse(text: &str, schemes: &[&str]) -> Result<Self, InputError> {
        ensure(text.len() <= MAX_URL_BYTES, "", "is longer than 8192 bytes")?;
        // The parser would drop or reinterpret these, and other programs' parsers would not.
        ensure(
            !text.contains(char::is_control),
            "",
            "holds a line break or control character",
        )?;
        ensure(
            !text.contains([' ', '\\']),
            "",
            "holds a space or backslash; percent-encode it",
        )?;
        let mut url = url::Url::parse(text).map_err(refusal)?;
        let known_scheme = schemes.contains(&url.scheme());
        ensure(
            known_scheme,
            "",
            &format!("the scheme must be one of {}", schemes.join(", ")),
        )?;
        if url.port() == Some(0) {
            return Err(refusal(ParseError::InvalidPort));
        }
        let host = url.host_str().unwrap_or_default();
        let mut labels = host.trim_suffix('.').split('.');
        // The parser reads `1.2.3` as 1.2.0.3, where a key must not go for a slip of the hand.
        let is_as_written = host.starts_with('[')
            || text
                .to_ascii_lowercase()
                .contains(&host.to_ascii_lowercase());
        if !labels.all(is_label) || !is_as_written {
            return Err(refusal(ParseError::InvalidDomainCharacter));
        }

        let decoded = |part| percent_decode_str(part).decode_utf8_lossy().into_owned();
        let has_userinfo = !url.username().is_empty() || url.password().is_some();
        let login = has_userinfo.then(|| Login {
            user: decoded(url.username()),
            password: decoded(url.password().unwrap_or_default()),
        });
        // Neither can fail on a URL that has a host.
        let _ = url.set_username("");
        let _ = url.set_password(None);
        url.set_fragment(None);
        let port = url.port_or_known_default().unwrap_or(PROXY_PORT);
        Ok(Self { url, port, login })
    }

    pub(crate) fn is_tls(&self) -> bool {
        self.url.scheme() == "https"
    }

    /// In lower case; an IPv6 address keeps its brackets.
    pub(crate) fn host(&self) -> &str {
        self.url.host_str().unwrap_or_default()
    }

    pub(crate) fn port(&self) -> u16 {
        self.port
    }

    /// The scheme, the host and, always, the port.
    pub(crate) fn origin(&self) -> String {
        format!("{}://{}:{}", self.url.scheme(), self.host(), self.port)
    }

    /// The path, less a trailing slash.
    pub(crate) fn path(&self) -> &str {
        self.url.path().trim_end_matches('/')
    }

    pub(crate) fn login(&self) -> Option<&Login> {
        self.login.as_ref()
    }

    pub(crate) fn query_values(&self) -> impl Iterator<Item = String> {
        self.url.query_pairs().map(|(_, value)| value.into_owned())
    }

    pub(crate) fn address(&self) -> Option<IpAddr> {
        self.host().trim_matches(['[', ']']).parse().ok()
    }

    /// Whether it names this machine. Servers print `0.0.0.0` as their address, and people paste it.
    pub(crate) fn is_loopback(&self) -> bool {
        match self.address() {
            Some(address) => address.is_loopback() || address.is_unspecified(),
            None => self.host() == "localhost",
        }
    }

    pub(crate) fn is_azure(&self) -> bool {
        let is_in = |domain: &&str| {
            let cloud = self.host().rsplit_once(domain).map(|(_, cloud)| cloud);
            cloud.is_some_and(|cloud| AZURE_CLOUDS.contains(&cloud))
        };
        AZURE_DOMAINS.iter().any(is_in) || self.path().contains("/openai/deployments/")
    }

    /// Whether the query asks for one of Azure's dated API versions.
    pub(crate) fn has_dated_api_version(&self) -> bool {
        self.url
            .query()
            .is_some_and(|query| query.contains("api-version=2"))
    }

    /// The URL as given, less its userinfo.
    pub(crate) fn whole(&self) -> String {
        self.url.to_string()
    }

    /// The URL with another path, and with `more_query` after its own query.
    pub(crate) fn at(&self, path: &str, more_query: &[(&str, &str)]) -> String {
        let mut url = self.url.clone();
        url.set_path(path);
        if !more_query.is_empty() {
            url.query_pairs_mut().extend_pairs(more_query);
        }
        url.into()
    }

    /// The URL with another path and no query, which is fit to be shown.
    pub(crate) fn shown_at(&self, path: &str) -> String {
        [&self.url[..Position::BeforePath], path].concat()
    }
}

fn has_scheme(text: &str) -> bool {
    text.split_once("://")
        .is_some_and(|(scheme, _)| !scheme.contains(['/', '?', ':']))
}

/// One part of a host name, or a whole IPv6 address.
fn is_label(label: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_[:]".contains(&byte);
    !label.is_empty() && label.bytes().all(is_plain)
}

fn refusal(error: ParseError) -> InputError {
    let problem = match error {
        ParseError::InvalidPort => "the port must be a number from 1 to 65535",
        ParseError::IdnaError => {
            "the host is not a name in ASCII; write any other in its xn-- form"
        }
        ParseError::RelativeUrlWithoutBase => "does not start with a scheme such as https://",
        _ => "the host is neither a name nor an IP address",
    };
    InputError::new("", problem)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_person_may_paste_quotes_and_a_listening_address() {
        for text in [
            "\"http://0.0.0.0:8080\"",
            "0.0.0.0:8080",
            " <0.0.0.0:8080>\r\n",
        ] {
            assert_eq!(Url::typed(text).unwrap().origin(), "http://0.0.0.0:8080");
            assert!(Url::exact(text).is_err());
        }
    }

    #[test]
    fn a_proxy_keeps_a_port_of_80() {
        let origin = |text| Url::of_proxy(text).unwrap().origin();
        assert_eq!(origin("http://p:80"), "http://p:80");
        assert_eq!(origin("p"), "http://p:1080");
        assert_eq!(origin("SOCKS5h://u:w@p"), "socks5h://p:1080");
    }

    #[test]
    fn azure_is_known_in_each_of_its_clouds() {
        let is_azure = |host| Url::typed(&format!("https://{host}")).unwrap().is_azure();
        assert!(is_azure("r.openai.azure.us") && is_azure("eastus.api.cognitive.microsoft.com"));
        assert!(!is_azure("r.openai.azure.com.evil.test"));
    }
}
