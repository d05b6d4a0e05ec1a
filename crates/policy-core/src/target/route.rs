//! The way to a URL: which proxy, and which certificate authorities.

use std::net::IpAddr;

use serde::Serialize;

use super::{Env, url::Url, variable};
use crate::{InputError, input::ensure};

/// curl's port for a proxy that names none.
const PROXY_PORT: u16 = 1080;
const CA_FILE_VARIABLES: [&str; 4] = [
    "SSL_CERT_FILE",
    "CURL_CA_BUNDLE",
    "REQUESTS_CA_BUNDLE",
    "NODE_EXTRA_CA_CERTS",
];

/// Where Linux distributions, the BSDs and macOS keep their bundle.
const SYSTEM_BUNDLES: &[&str] = &[
    "/etc/ssl/certs/ca-certificates.crt",
    "/etc/pki/tls/certs/ca-bundle.crt",
    "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
    "/etc/ssl/ca-bundle.pem",
    "/etc/ssl/cert.pem",
];

/// An HTTP proxy.
#[derive(Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "codegen", derive(ts_rs::TS), ts(rename = "ProxyHop"))]
pub struct Proxy {
    /// Its scheme, host and port.
    pub origin: String,
    /// The value of `Proxy-Authorization`; a secret.
    pub authorization: Option<String>,
    /// The variable that named it.
    pub variable: &'static str,
}

/// The certificate authorities to trust, all of them together.
#[derive(Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "codegen", derive(ts_rs::TS))]
pub struct Trust {
    /// A PEM file that the caller named, which must hold a certificate.
    pub cacert: Option<String>,
    /// PEM files that variables name.
    pub files: Vec<String>,
    /// Folders of PEM files that a variable names.
    pub folders: Vec<String>,
    /// The first of these that exists is the system store; with none, the driver's bundled roots stand in.
    pub system: &'static [&'static str],
}

impl Trust {
    /// The error for a `cacert` that a driver could not use.
    pub fn unusable(readable: bool) -> InputError {
        let problem = if readable {
            "the file holds no PEM certificate"
        } else {
            "the file is missing or unreadable"
        };
        InputError::new("cacert", problem)
    }
}

/// How to reach an endpoint. Targets with equal routes can share a connection.
#[derive(Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "codegen", derive(ts_rs::TS))]
pub struct Route {
    /// The endpoint's scheme, host and port.
    pub origin: String,
    /// The proxy that must be used, if one applies.
    pub proxy: Option<Proxy>,
    /// Null where no hop speaks TLS.
    pub trust: Option<Trust>,
}

impl Route {
    pub(crate) fn new(url: &Url, proxy: Option<Proxy>, cacert: Option<&str>, env: &Env) -> Self {
        let tls = url.tls
            || proxy
                .as_ref()
                .is_some_and(|proxy| proxy.origin.starts_with("https"));
        let trust = (tls || cacert.is_some()).then(|| {
            let mut files: Vec<String> = CA_FILE_VARIABLES
                .iter()
                .filter_map(|name| variable(env, name))
                .map(str::to_owned)
                .collect();
            files.dedup();
            let folders = variable(env, "SSL_CERT_DIR").unwrap_or_default().split(':');
            let folders = folders
                .filter(|folder| !folder.is_empty())
                .map(str::to_owned)
                .collect();
            Trust {
                cacert: cacert.map(str::to_owned),
                files,
                folders,
                system: SYSTEM_BUNDLES,
            }
        });
        Self {
            origin: url.origin.clone(),
            proxy,
            trust,
        }
    }
}

impl Proxy {
    /// Chooses as curl does, except that every variable counts in either case.
    pub(crate) fn choose(url: &Url, env: &Env) -> Result<Option<Self>, InputError> {
        let first = |names: &[&'static str]| {
            names
                .iter()
                .find_map(|&name| Some((name, variable(env, name)?)))
        };
        let own: &[_] = if url.tls {
            &["https_proxy", "HTTPS_PROXY"]
        } else {
            &["http_proxy", "HTTP_PROXY"]
        };
        let Some((variable, value)) = first(own).or(first(&["all_proxy", "ALL_PROXY"])) else {
            return Ok(None);
        };
        let exempt = first(&["no_proxy", "NO_PROXY"])
            .map_or("", |(_, list)| list)
            .to_ascii_lowercase();
        if exempt
            .split([',', ' ', '\t'])
            .any(|entry| exempts(entry, url))
        {
            return Ok(None);
        }
        let socks = value.to_ascii_lowercase().starts_with("socks") && value.contains("://");
        ensure(
            !socks,
            variable,
            "SOCKS is not supported; name an HTTP proxy, or exempt the host in NO_PROXY",
        )?;
        let Url {
            origin,
            credentials,
            ..
        } = Url::parse_as_http(value, variable, PROXY_PORT)?;
        Ok(Some(Self {
            origin,
            authorization: credentials,
            variable,
        }))
    }
}

/// Whether one entry of `NO_PROXY` covers the URL: `*`, a domain, an address or a CIDR block.
fn exempts(entry: &str, url: &Url) -> bool {
    let port = format!(":{}", url.port);
    let bare_address = entry.parse::<IpAddr>().is_ok();
    let entry = entry
        .strip_suffix(&port)
        .filter(|_| !bare_address)
        .unwrap_or(entry);
    let Some(address) = url.address() else {
        let (host, domain) = (
            url.host.trim_end_matches('.'),
            entry.trim_start_matches("*.").trim_matches('.'),
        );
        return entry == "*"
            || host
                .strip_suffix(domain)
                .is_some_and(|rest| rest.is_empty() || rest.ends_with('.'));
    };
    let (network, prefix) = entry
        .split_once('/')
        .map_or((entry, None), |(network, bits)| (network, Some(bits)));
    let (difference, width) = match (address, network.trim_matches(['[', ']']).parse()) {
        (IpAddr::V4(a), Ok(IpAddr::V4(b))) => ((a.to_bits() ^ b.to_bits()).leading_zeros(), 32),
        (IpAddr::V6(a), Ok(IpAddr::V6(b))) => ((a.to_bits() ^ b.to_bits()).leading_zeros(), 128),
        _ => return entry == "*",
    };
    prefix
        .map_or(Ok(width), str::parse)
        .is_ok_and(|prefix| difference >= prefix)
}
