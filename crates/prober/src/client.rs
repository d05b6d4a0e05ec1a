//! One request by one route: no redirect, no retry, and no proxy but the route's.

use std::time::{Duration, SystemTime};

use hyper::{
    HeaderMap, Method, Request, Response, Uri,
    body::{Bytes, Incoming},
    header::{HOST, HeaderName, HeaderValue, PROXY_AUTHORIZATION},
};
use policy_core::{Fault, Head, Header, Route};
use tokio::time::timeout;
use url::{Position, Url};

use crate::{
    Authorities,
    connect::{self, Opened},
    connection::Connection,
    fault::Broken,
};

/// How long after its opening a connection is still used again. A server with few threads gives one to each
/// connection, so one that is kept for ever would make the targets on the others time out.
const REUSE_TIME: Duration = Duration::from_secs(2);

/// Holds at most one connection, which the next request by the same route uses again.
#[derive(Default)]
pub(crate) struct Client {
    open: Option<(Route, Connection)>,
    last: Option<Prepared>,
}

/// What to send, and by which way.
pub(crate) struct Call<'a> {
    pub url: &'a str,
    pub headers: &'a [Header],
    pub route: &'a Route,
    pub connect_timeout_ms: u64,
    pub authorities: &'a Authorities,
}

impl Client {
    /// POSTs `body`, or GETs if it is empty. A proxy's refusal of CONNECT comes back as the response.
    pub(crate) async fn send(
        &mut self,
        call: &Call<'_>,
        body: &str,
    ) -> Result<(Head, Body), Broken> {
        let known = self.last.take().filter(|last| last.is_for(call));
        let prepared = self.last.insert(
            known
                .or_else(|| Prepared::new(call))
                .ok_or((Fault::Other, false))?,
        );

        // The server may have closed the connection that the last target left, which is no fault of this one.
        if let Some((route, mut connection)) =
            self.open.take().filter(|(route, _)| route == call.route)
            && let Ok(response) = connection.send(prepared.request(body)).await
        {
            return Ok(receive(response, connection, Some(route)));
        }
        let limit = Duration::from_millis(call.connect_timeout_ms);
        let opened = timeout(limit, connect::open(call.route, call.authorities, limit)).await;
        match opened.map_err(|_| (Fault::Timeout, false))?? {
            Opened::Refused(response, connection) => Ok(receive(*response, connection, None)),
            Opened::Ready(mut connection) => {
                let response = connection
                    .send(prepared.request(body))
                    .await
                    .map_err(|fault| (fault, false))?;
                Ok(receive(response, connection, Some(call.route.clone())))
            }
        }
    }

    /// Takes back the connection of a response that has been read as far as it is wanted.
    pub(crate) fn keep(&mut self, body: Body) {
        let young = body.connection.age() < REUSE_TIME;
        self.open = body
            .route
            .filter(|_| young)
            .map(|route| (route, body.connection));
    }

    pub(crate) fn is_connected(&self) -> bool {
        self.open.is_some()
    }

    /// Closes the connection, if there is one.
    pub(crate) fn disconnect(&mut self) {
        self.open = None;
    }
}

/// A request's head, parsed once for all the targets in a row that share it.
struct Prepared {
    source: (String, Vec<Header>, Route),
    uri: Uri,
    headers: HeaderMap,
}

impl Prepared {
    fn new(call: &Call) -> Option<Self> {
        let url = Url::parse(call.url).ok()?;
        let mut headers = HeaderMap::with_capacity(call.headers.len() + 3);
        headers.insert(
            HOST,
            url[Position::BeforeHost..Position::AfterPort]
                .parse()
                .ok()?,
        );
        // Outside a tunnel the request itself goes to the proxy, and names the whole URL.
        let forwarder = call.route.proxy.as_ref().filter(|_| url.scheme() == "http");
        if let Some(authorization) = forwarder.and_then(|proxy| proxy.authorization.as_ref()) {
            headers.insert(PROXY_AUTHORIZATION, authorization.parse().ok()?);
        }
        for (name, value) in call.headers {
            headers.insert(name.parse::<HeaderName>().ok()?, value.parse().ok()?);
        }
        let uri = if forwarder.is_some() {
            url.as_str()
        } else {
            &url[Position::BeforePath..]
        };
        let source = (
            call.url.to_owned(),
            call.headers.to_vec(),
            call.route.clone(),
        );
        Some(Self {
            source,
            uri: uri.parse().ok()?,
            headers,
        })
    }

    fn is_for(&self, call: &Call) -> bool {
        let (url, headers, route) = &self.source;
        url == call.url && headers == call.headers && route == call.route
    }

    fn request(&self, body: &str) -> Request<String> {
        let mut request = Request::new(body.to_owned());
        *request.method_mut() = if body.is_empty() {
            Method::GET
        } else {
            Method::POST
        };
        *request.uri_mut() = self.uri.clone();
        *request.headers_mut() = self.headers.clone();
        request
    }
}

/// The rest of a response, with the connection that it comes on.
pub(crate) struct Body {
    incoming: Incoming,
    connection: Connection,
    /// Where the connection leads; `None` if the proxy refused the tunnel.
    route: Option<Route>,
    framed: bool,
}

fn receive(
    response: Response<Incoming>,
    connection: Connection,
    route: Option<Route>,
) -> (Head, Body) {
    let text = |value: &HeaderValue| String::from_utf8_lossy(value.as_bytes()).into_owned();
    let headers = response
        .headers()
        .iter()
        .map(|(name, value)| (name.as_str().to_owned(), text(value)))
        .collect();
    let unix_ms = SystemTime::UNIX_EPOCH
        .elapsed()
        .map_or(0, |since| since.as_millis() as u64);
    let head = Head {
        status: response.status().as_u16(),
        headers,
        tunnel: route.is_none(),
        unix_ms,
    };
    let body = Body {
        incoming: response.into_body(),
        connection,
        route,
        framed: head.is_framed(),
    };
    (head, body)
}

impl Body {
    /// The next bytes, or `None` at the end.
    pub(crate) async fn next(&mut self) -> Result<Option<Bytes>, Fault> {
        match self.connection.read(&mut self.incoming).await {
            // Many servers end such a body by closing with no TLS close_notify.
            Err(Fault::Truncated) if !self.framed => Ok(None),
            read => read,
        }
    }
}
