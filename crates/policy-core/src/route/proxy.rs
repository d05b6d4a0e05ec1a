//! Which proxy a URL must go through.

use std::net::IpAddr;

use ipnet::IpNet;
use serde::Serialize;

use super::{
    env::{Env, variable},
    url::{Login, Url},
};
use crate::input::InputError;

/// A proxy.
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "codegen", derive(ts_rs::TS), ts(rename = "ProxyHop"))]
pub struct Proxy {
    /// Its scheme (http, https, socks4, socks4a, socks5 or socks5h), host and port.
    pub origin: String,
    /// The value of `Proxy-Authorization`; a secret.
    pub authorization: Option<String>,
    /// The same credentials, as SOCKS wants them.
    pub login: Option<Login>,
    /// The variable that named it.
    pub variable: &'static str,
}

impl Proxy {
    /// Chooses as curl does, except that every variable counts in either case.
    pub(crate) fn choose(url: &Url, env: &Env) -> Result<Option<Self>, InputError> {
        let own = if url.is_tls() {
            ["https_proxy", "HTTPS_PROXY"]
        } else {
            ["http_proxy", "HTTP_PROXY"]
        };
        let mut names = own.into_iter().chain(["all_proxy", "ALL_PROXY"]);
        let Some(name) = names.find(|name| variable(env, name).is_some()) else {
            return Ok(None);
        };
        let exempt = variable(env, "no_proxy").or(variable(env, "NO_PROXY"));
        let exempt = exempt.unwrap_or_default().to_ascii_lowercase();
        if exempt
            .split([',', ' ', '\t'])
            .any(|entry| exempts(entry, url))
        {
            return Ok(None);
        }
        let proxy = Url::of_proxy(&env[name]).map_err(|error| error.within(name))?;
        Ok(Some(Self {
            origin: proxy.origin(),
            authorization: proxy.login().map(Login::basic),
            login: proxy.login().cloned(),
            variable: name,
        }))
    }

    pub(super) fn is_tls(&self) -> bool {
        self.origin.starts_with("https")
    }

    /// Whether it speaks SOCKS, which only the native driver does.
    pub fn is_socks(&self) -> bool {
        self.origin.starts_with("socks")
    }
}

/// Whether one entry of `NO_PROXY` covers the URL: `*`, a domain, an address or a CIDR block.
fn exempts(entry: &str, url: &Url) -> bool {
    if entry == "*" {
        return true;
    }
    let port = format!(":{}", url.port());
    let entry = match entry.parse::<IpAddr>() {
        // The last group of an IPv6 address is no port.
        Ok(_) => entry,
        Err(_) => entry.trim_suffix(&port),
    };
    if let Some(address) = url.address() {
        let entry = entry.replace(['[', ']'], "");
        let network = entry
            .parse::<IpNet>()
            .or_else(|_| entry.parse::<IpAddr>().map(IpNet::from));
        return network.is_ok_and(|network| network.contains(&address));
    }
    let domain = entry.trim_start_matches("*.").trim_matches('.');
    let subdomain = url.host().trim_end_matches('.').strip_suffix(domain);
    subdomain.is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}
