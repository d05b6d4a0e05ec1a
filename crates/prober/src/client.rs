//! One request by one route: no redirect, no retry, and no proxy but the route's.

use std::{
    sync::Arc,
    time::{Duration, SystemTime},
};

use policy_core::{Fault, Head, Header, Route};
use reqwest::{
    Method, Proxy, Request, Response, StatusCode, Url,
    header::{self, HeaderMap},
    redirect, retry,
};

use crate::{
    Authorities,
    dns::Resolver,
    fault::{self, Failure},
};

/// A fault, and whether it was while opening a tunnel.
pub(crate) type Broken = (Fault, bool);

/// Holds at most one idle connection, for the next target on the same route.
pub(crate) struct Client {
    http: reqwest::Client,
    route: Route,
    connect_timeout_ms: u64,
    last: Option<Prepared>,
}

impl Client {
    pub(crate) fn new(
        route: &Route,
        connect_timeout_ms: u64,
        authorities: &Authorities,
    ) -> Result<Self, Broken> {
        let build = || {
            let mut builder = reqwest::Client::builder()
                .no_proxy()
                .redirect(redirect::Policy::none())
                .retry(retry::never())
                .dns_resolver(Arc::new(Resolver))
                .connect_timeout(Duration::from_millis(connect_timeout_ms))
                .tcp_keepalive(None)
                .tcp_keepalive_interval(None)
                .tcp_keepalive_retries(None)
                .pool_idle_timeout(None)
                .tls_backend_preconfigured(authorities.of(route).config.clone());
            #[cfg(target_os = "linux")]
            {
                builder = builder.tcp_user_timeout(None);
            }
            if let Some(hop) = &route.proxy {
                let mut proxy = Proxy::all(&hop.origin)?;
                if let Some(value) = hop.authorization.as_ref().and_then(|value| value.parse().ok()) {
                    proxy = proxy.custom_http_auth(value);
                }
                builder = builder.proxy(proxy);
            }
            builder.build()
        };
        let http = build().map_err(|_| (Fault::Other, false))?;
        Ok(Self { http, route: route.clone(), connect_timeout_ms, last: None })
    }

    pub(crate) fn serves(&self, route: &Route, connect_timeout_ms: u64) -> bool {
        self.connect_timeout_ms == connect_timeout_ms && self.route == *route
    }

    /// POSTs `body`, or GETs if there is none. A proxy's refusal of CONNECT comes back as the response.
    pub(crate) async fn send(
        &mut self,
        url: &str,
        headers: &[Header],
        body: Option<String>,
    ) -> Result<(Head, Body), Broken> {
        let known = self.last.take().filter(|last| last.source.0 == url && last.source.1 == headers);
        let prepared = known.or_else(|| Prepared::new(url, headers)).ok_or((Fault::Other, false))?;
        let request = self.last.insert(prepared).request(body);
        match self
            .http
            .execute(request)
            .await
            .map_err(|error| fault::of_request(&error, url.starts_with("https")))
        {
            Ok(response) => Ok(open(response, false)),
            Err(Failure::Fault(fault, at_proxy)) => Err((fault, at_proxy)),
            // Asking again would only try a wrong password twice.
            Err(Failure::TunnelNeedsPassword) => {
                let mut response = hyper::Response::new("");
                *response.status_mut() = StatusCode::PROXY_AUTHENTICATION_REQUIRED;
                Ok(open(response.into(), true))
            }
            Err(Failure::TunnelRefused) => self.ask_why().await,
        }
    }

    /// reqwest hides why a CONNECT failed, so the proxy is asked once more, with no request to carry.
    /// Under an http URL reqwest hands the method to the proxy as it is, and returns the reply.
    async fn ask_why(&self) -> Result<(Head, Body), Broken> {
        let url = self.route.origin.replacen("https", "http", 1);
        match self.http.request(Method::CONNECT, url).send().await {
            Ok(response) if !response.status().is_success() => Ok(open(response, true)),
            // The proxy has changed its mind, so whatever it was is passing.
            Ok(_) => Err((Fault::Tunnel, true)),
            Err(error) => match fault::of_request(&error, false) {
                Failure::Fault(fault, _) => Err((fault, true)),
                _ => Err((Fault::Other, true)),
            },
        }
    }
}

/// A URL and headers, parsed once for all the targets in a row that share them.
struct Prepared {
    source: (String, Vec<Header>),
    url: Url,
    headers: HeaderMap,
}

impl Prepared {
    fn new(url: &str, headers: &[Header]) -> Option<Self> {
        let parse = |(name, value): &Header| Some((name.parse().ok()?, value.parse().ok()?));
        let source = (url.to_owned(), headers.to_vec());
        Some(Self {
            source,
            url: url.parse().ok()?,
            headers: headers.iter().map(parse).collect::<Option<_>>()?,
        })
    }

    fn request(&self, body: Option<String>) -> Request {
        let mut request =
            Request::new(if body.is_some() { Method::POST } else { Method::GET }, self.url.clone());
        *request.headers_mut() = self.headers.clone();
        *request.body_mut() = body.map(Into::into);
        request
    }
}

pub(crate) struct Body {
    response: Response,
    framed: bool,
}

fn open(response: Response, tunnel: bool) -> (Head, Body) {
    let text = |value: &header::HeaderValue| String::from_utf8_lossy(value.as_bytes()).into_owned();
    let headers =
        response.headers().iter().map(|(name, value)| (name.as_str().to_owned(), text(value))).collect();
    let unix_ms = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_millis() as u64);
    let head = Head { status: response.status().as_u16(), headers, tunnel, unix_ms };
    let body = Body { response, framed: head.is_framed() };
    (head, body)
}

impl Body {
    /// The next bytes, or `None` at the end.
    pub(crate) async fn next(&mut self) -> Result<Option<impl AsRef<[u8]> + use<>>, Fault> {
        self.response.chunk().await.or_else(|error| {
            match fault::of_body(&error) {
                // Many servers end such a body by closing with no TLS close_notify.
                Fault::Truncated if !self.framed => Ok(None),
                fault => Err(fault),
            }
        })
    }
}
