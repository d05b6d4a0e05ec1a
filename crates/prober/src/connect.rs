//! Opening a route: a socket to its first hop, then the proxy's tunnel and TLS where they apply.

use std::time::Duration;

use futures_util::future::BoxFuture;
use hyper::{
    Request, Response, Uri,
    body::Incoming,
    client::conn::http1::Builder,
    header::{HOST, PROXY_AUTHORIZATION},
};
use hyper_util::client::legacy::connect::HttpConnector;
use policy_core::{Fault, Proxy, Route};
use rustls::pki_types::ServerName;
use tokio_rustls::TlsConnector;
use tower_service::Service;

use crate::{
    Authorities,
    connection::{Connection, Stream},
    dns::Resolver,
    fault::{self, Broken},
};

pub(crate) enum Opened {
    Ready(Connection),
    /// The proxy's answer to CONNECT, and the connection that its body comes on.
    Refused(Box<Response<Incoming>>, Connection),
}

/// Boxed here, so that hyper is compiled at this crate's optimisation level and not at the caller's.
pub(crate) fn open<'a>(
    route: &'a Route,
    authorities: &'a Authorities,
    limit: Duration,
) -> BoxFuture<'a, Result<Opened, Broken>> {
    Box::pin(hop_by_hop(route, authorities, limit))
}

async fn hop_by_hop(
    route: &Route,
    authorities: &Authorities,
    limit: Duration,
) -> Result<Opened, Broken> {
    let (at_proxy, beyond) = (|fault| (fault, true), |fault| (fault, false));
    let tls = TlsConnector::from(authorities.of(route).config.clone());
    let origin = parse(&route.origin).map_err(beyond)?;
    let stream = match &route.proxy {
        None => dial(&origin, &tls, limit).await.map_err(beyond)?,
        Some(proxy) => {
            let stream = dial(&parse(&proxy.origin).map_err(at_proxy)?, &tls, limit)
                .await
                .map_err(at_proxy)?;
            if is_tls(&origin) {
                let (response, connection) = ask_for_tunnel(stream, &origin, proxy)
                    .await
                    .map_err(at_proxy)?;
                if !response.status().is_success() {
                    return Ok(Opened::Refused(Box::new(response), connection));
                }
                let tunnel = connection.into_tunnel(response).await.map_err(at_proxy)?;
                secure(tunnel, &origin, &tls).await.map_err(beyond)?
            } else {
                stream
            }
        }
    };
    Connection::new(stream, &Builder::new())
        .await
        .map(Opened::Ready)
        .map_err(beyond)
}

fn parse(origin: &str) -> Result<Uri, Fault> {
    origin.parse().map_err(|_| Fault::Other)
}

fn is_tls(origin: &Uri) -> bool {
    origin.scheme_str() == Some("https")
}

/// IPv4 and IPv6 race, and the addresses of each share `limit`, so that a silent one does not hide the next.
async fn dial(origin: &Uri, tls: &TlsConnector, limit: Duration) -> Result<Stream, Fault> {
    let mut connector = HttpConnector::new_with_resolver(Resolver);
    connector.enforce_http(false);
    connector.set_nodelay(true);
    connector.set_connect_timeout(Some(limit));
    let socket = connector
        .call(origin.clone())
        .await
        .map_err(|error| fault::of_dial(&error))?;
    let stream = Box::new(socket.into_inner());
    if is_tls(origin) {
        secure(stream, origin, tls).await
    } else {
        Ok(stream)
    }
}

async fn secure(stream: Stream, origin: &Uri, tls: &TlsConnector) -> Result<Stream, Fault> {
    let host = origin.host().unwrap_or_default().trim_matches(['[', ']']);
    let name = ServerName::try_from(host.to_owned()).map_err(|_| Fault::Other)?;
    Ok(Box::new(
        tls.connect(name, stream)
            .await
            .map_err(|error| fault::of_handshake(&error))?,
    ))
}

async fn ask_for_tunnel(
    stream: Stream,
    origin: &Uri,
    proxy: &Proxy,
) -> Result<(Response<Incoming>, Connection), Fault> {
    let address = origin
        .authority()
        .map_or("", |authority| authority.as_str());
    let mut request = Request::connect(address).header(HOST, address);
    if let Some(authorization) = &proxy.authorization {
        request = request.header(PROXY_AUTHORIZATION, authorization);
    }
    let request = request.body(String::new()).map_err(|_| Fault::Other)?;
    // Small proxies look for the names as curl spells them.
    let mut connection = Connection::new(stream, Builder::new().title_case_headers(true)).await?;
    Ok((connection.send(request).await?, connection))
}
