//! reqwest, set up to follow no redirect, retry nothing and keep no connection.

use std::{net::IpAddr, time::Duration};

use policy_core::{Identity, Proxy, Request, Trust};
use reqwest::{Client, redirect, retry};
use rustls::ClientConfig;
use tower::util::MapResponseLayer;

use crate::{dns::Resolver, stage};

/// As many as Node reads; hyper's own limit is 100.
const MAX_HEADERS: usize = 1000;

/// All that a client depends on. The origin is not part of it, so many hosts share one client.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct ClientSettings {
    proxy: Option<Proxy>,
    trust: Option<Trust>,
    identity: Option<Identity>,
    addresses: Vec<IpAddr>,
    connect_timeout: Duration,
}

impl ClientSettings {
    pub(crate) fn of(request: &Request) -> Self {
        let route = &request.route;
        Self {
            proxy: route.proxy.clone(),
            trust: route.trust.clone(),
            identity: route.identity.clone(),
            addresses: route.addresses.clone(),
            connect_timeout: Duration::from_millis(request.connect_timeout_ms),
        }
    }

    pub(crate) fn build(&self, tls: ClientConfig) -> Option<Client> {
        let resolver = Resolver {
            pinned: self.addresses.clone(),
            // A SOCKS proxy is given only the first address, and SOCKS4 knows no IPv6.
            ipv4_first: self.proxy.as_ref().is_some_and(Proxy::is_socks),
        };
        let note_open = MapResponseLayer::new(|connection| {
            stage::note_open();
            connection
        });
        let mut builder = Client::builder()
            .no_proxy()
            .redirect(redirect::Policy::none())
            .retry(retry::never())
            .pool_max_idle_per_host(0)
            .http1_max_headers(MAX_HEADERS)
            .dns_resolver(resolver)
            // A name's addresses share this time, so that a silent one does not hide the next.
            .connect_timeout(self.connect_timeout)
            .connector_layer(note_open)
            .tls_backend_preconfigured(tls)
            // The machine's timeouts end a silent connection, so the kernel need not watch it.
            .tcp_keepalive(None)
            .tcp_keepalive_interval(None)
            .tcp_keepalive_retries(None);
        #[cfg(target_os = "linux")]
        {
            builder = builder.tcp_user_timeout(None);
        }
        if let Some(proxy) = &self.proxy {
            // Small proxies look for the names as curl spells them.
            builder = builder
                .proxy(for_reqwest(proxy)?)
                .http1_title_case_headers();
        }
        builder.build().ok()
    }
}

fn for_reqwest(proxy: &Proxy) -> Option<reqwest::Proxy> {
    let bare = reqwest::Proxy::all(&proxy.origin).ok()?;
    if let Some(login) = proxy.login.as_ref().filter(|_| proxy.is_socks()) {
        // reqwest keeps these in a URL, and decodes them when it takes them out.
        let escaped = |text: &str| text.replace('%', "%25");
        return Some(bare.basic_auth(&escaped(&login.user), &escaped(&login.password)));
    }
    match &proxy.authorization {
        Some(value) => Some(bare.custom_http_auth(value.parse().ok()?)),
        None => Some(bare),
    }
}
