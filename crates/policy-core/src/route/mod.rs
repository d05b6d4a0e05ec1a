//! The way to an endpoint: its URL, the proxy, whom to trust, and the credentials to send.

mod credentials;
mod env;
mod proxy;
mod trust;
mod url;
mod vendor;

use std::net::IpAddr;

pub use credentials::Auth;
pub(crate) use credentials::{Credentials, Key, check_headers, header_name};
pub use env::Env;
pub(crate) use env::{USUAL_VARIABLES, named_variable, variable};
pub use proxy::Proxy;
use serde::Serialize;
pub use trust::{FileProblem, Identity, Trust};
pub use url::Login;
pub(crate) use url::Url;
pub(crate) use vendor::{ANTHROPIC, OPENAI, Vendor};

/// How to reach an endpoint. A driver may share one client between equal routes.
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "codegen", derive(ts_rs::TS))]
pub struct Route {
    /// The endpoint's scheme, host and port.
    pub origin: String,
    /// The proxy that must be used, if one applies.
    pub proxy: Option<Proxy>,
    /// Null where no hop speaks TLS.
    pub trust: Option<Trust>,
    /// The client certificate to present.
    pub identity: Option<Identity>,
    /// If there are any, connect only to these, and keep the host's name for TLS and `Host`.
    pub addresses: Vec<IpAddr>,
    /// If no connection opens, try each of the host's addresses, and report the least conclusive fault.
    pub every_address: bool,
}

impl Route {
    pub(crate) fn new(url: &Url, proxy: Option<Proxy>, cacert: Option<&str>, env: &Env) -> Self {
        let speaks_tls = url.is_tls() || proxy.as_ref().is_some_and(Proxy::is_tls);
        Self {
            origin: url.origin(),
            trust: (speaks_tls || cacert.is_some()).then(|| Trust::new(cacert, env)),
            proxy,
            identity: None,
            addresses: Vec::new(),
            every_address: false,
        }
    }
}
