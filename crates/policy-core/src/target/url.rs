//! URLs as people type them, and the request URL that each form stands for.
//!
//! A URL is only split here, and its host held to a strict form; the transport's own parser encodes the
//! path and query. A full parser would take a quarter of the WASM module.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use base64::{Engine, prelude::BASE64_STANDARD};
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::{Api, InputError, input::ensure};

const MAX_URL_BYTES: usize = 8 << 10;
const AZURE_HOSTS: [&str; 3] = [
    ".openai.azure.com",
    ".cognitiveservices.azure.com",
    ".services.ai.azure.com",
];

/// A checked URL. Drivers get it written out afresh, so their parsers cannot find another host in it.
#[derive(Clone)]
pub(crate) struct Url {
    pub tls: bool,
    /// In lower case; an IPv6 address keeps its brackets.
    pub host: String,
    pub port: u16,
    /// The scheme, host and port.
    pub origin: String,
    pub path: String,
    /// With its `?`, or empty.
    query: String,
    /// The userinfo as a `Basic` header value.
    pub credentials: Option<String>,
}

impl Url {
    /// Reads an endpoint's URL. Only loopback may leave out the scheme.
    pub(crate) fn parse(text: &str, field: &str) -> Result<Self, InputError> {
        let url = Self::parse_as_http(text, field, 80)?;
        let loopback = || {
            url.host == "localhost" || url.address().is_some_and(|address| address.is_loopback())
        };
        ensure(
            scheme(text).is_some() || loopback(),
            field,
            "has no scheme; start it with https:// or http://",
        )?;
        Ok(url)
    }

    /// Reads a URL whose missing scheme means http, and whose missing port under http is `http_port`.
    pub(crate) fn parse_as_http(
        text: &str,
        field: &str,
        http_port: u16,
    ) -> Result<Self, InputError> {
        let text = text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        ensure(
            text.len() <= MAX_URL_BYTES,
            field,
            "is longer than 8192 bytes",
        )?;
        ensure(
            !text.contains(char::is_control),
            field,
            "holds a line break or control character",
        )?;
        ensure(
            !text.contains([' ', '\\']),
            field,
            "holds a space or backslash; percent-encode it",
        )?;
        let (scheme, rest) = scheme(text).unwrap_or(("http", text));
        let tls = scheme.eq_ignore_ascii_case("https");
        ensure(
            tls || scheme.eq_ignore_ascii_case("http"),
            field,
            "the scheme must be http or https",
        )?;

        let rest = rest.split_once('#').map_or(rest, |(before, _)| before);
        let (rest, query) = rest.split_at(rest.find('?').unwrap_or(rest.len()));
        let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        let (userinfo, host) = authority.rsplit_once('@').unwrap_or(("", authority));
        ensure(
            host.is_ascii(),
            field,
            "the host is not ASCII; write it in its xn-- form",
        )?;
        let (host, port) = host
            .rsplit_once(':')
            .filter(|_| !host.ends_with(']'))
            .unwrap_or((host, ""));
        let port = match port.parse() {
            _ if port.is_empty() && tls => 443,
            _ if port.is_empty() => http_port,
            Ok(port @ 1..) => port,
            _ => {
                return Err(InputError::new(
                    field,
                    "the port must be a number from 1 to 65535",
                ));
            }
        };
        let host = host.to_ascii_lowercase();
        ensure(
            is_host(&host),
            field,
            "the host is neither a name nor an IP address",
        )?;

        let credentials = (!userinfo.is_empty()).then(|| {
            let mut pair: Vec<u8> = percent_decode_str(userinfo).collect();
            pair.extend((!userinfo.contains(':')).then_some(b':'));
            format!("Basic {}", BASE64_STANDARD.encode(pair))
        });
        let origin = [
            if tls { "https://" } else { "http://" },
            &host,
            ":",
            &port.to_string(),
        ]
        .concat();
        Ok(Self {
            tls,
            host,
            port,
            origin,
            path: path.to_owned(),
            query: query.to_owned(),
            credentials,
        })
    }

    pub(crate) fn address(&self) -> Option<IpAddr> {
        self.host.trim_matches(['[', ']']).parse().ok()
    }

    /// The URL with another path, its query kept and its userinfo left out.
    pub(crate) fn with_path(&self, path: &str) -> String {
        [&self.origin, path, &self.query].concat()
    }

    /// The API whose full route this is.
    pub(crate) fn api(&self) -> Option<Api> {
        Api::ALL
            .iter()
            .copied()
            .find(|api| self.path.trim_end_matches('/').ends_with(api.route()))
    }

    /// The path as written, less a route and a trailing slash.
    pub(crate) fn stem(&self) -> &str {
        let path = self.path.trim_end_matches('/');
        &path[..path.len() - self.api().map_or(0, |api| api.route().len())]
    }

    pub(crate) fn is_azure(&self) -> bool {
        AZURE_HOSTS.iter().any(|suffix| self.host.ends_with(suffix))
            || self.path.contains("/openai/deployments/")
    }

    /// The path that the API's route is added to.
    pub(crate) fn base_path(&self, api: Api, model: &str) -> String {
        let stem = self.stem();
        let versioned = stem
            .rsplit_once("/v")
            .is_some_and(|(_, rest)| rest.starts_with(|c: char| c.is_ascii_digit()));
        let dated = self.query.contains("api-version=2");
        let azure_root = matches!(stem, "" | "/openai") && self.is_azure();
        match api {
            _ if self.api().is_some() => stem.to_owned(),
            // Anthropic's clients add the version to any base, so its bases are published without one.
            Api::Messages if !versioned => format!("{stem}/v1"),
            Api::Chat if azure_root && dated => {
                const KEPT: &percent_encoding::AsciiSet =
                    &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');
                format!("/openai/deployments/{}", utf8_percent_encode(model, KEPT))
            }
            _ if azure_root => String::from(if dated { "/openai" } else { "/openai/v1" }),
            _ if stem.is_empty() => String::from("/v1"),
            _ => stem.to_owned(),
        }
    }
}

fn scheme(text: &str) -> Option<(&str, &str)> {
    text.split_once("://")
        .filter(|(scheme, _)| !scheme.contains(['/', '?', ':']))
}

/// A name that ends in a number would be read as an address, in ways that differ between parsers.
fn is_host(host: &str) -> bool {
    if let Some(inner) = host
        .strip_prefix('[')
        .and_then(|host| host.strip_suffix(']'))
    {
        return inner.parse::<Ipv6Addr>().is_ok();
    }
    let name = host.strip_suffix('.').unwrap_or(host);
    let last = name.rsplit('.').next().unwrap_or_default();
    if last.bytes().all(|byte| byte.is_ascii_digit()) || last.starts_with("0x") {
        return host.parse::<Ipv4Addr>().is_ok();
    }
    let plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
    name.split('.')
        .all(|label| !label.is_empty() && label.bytes().all(plain))
}
