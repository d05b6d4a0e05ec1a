//! One request and its response, on a connection of their own.

use std::{
    net::SocketAddr,
    time::{Duration, SystemTime},
};

use futures_util::future::join_all;
use policy_core::{Failure, Fault, Head, Method, Request, Route};
use reqwest::{
    Client, RequestBuilder, Response, StatusCode, Url,
    header::{ACCEPT_ENCODING, HeaderValue},
};
use tokio::{
    net::TcpStream,
    time::{Instant, timeout_at},
};

use crate::{
    body::Body,
    descriptors, dns,
    fault::{self, Setback},
    stage,
};

/// Sends a request. A proxy's refusal of CONNECT comes back as the response.
pub(crate) async fn send(
    client: &Client,
    request: Request,
    deadline: Instant,
) -> Result<(Head, Body), Failure> {
    let slot = timeout_at(deadline, descriptors::slot())
        .await
        .map_err(|_| Fault::OutOfFiles)?;
    let route = request.route.clone();
    let connect_deadline = Instant::now() + Duration::from_millis(request.connect_timeout_ms);
    let connect_deadline = connect_deadline.min(deadline);

    let sent = execute(for_reqwest(client, request), &route, deadline).await;
    let tunnel = sent.is_err();
    let response = match sent {
        Ok(response) => response,
        Err(Setback::TunnelRefused) => ask_why(client, &route, connect_deadline).await?,
        // Asking again would try a wrong password twice.
        Err(Setback::TunnelNeedsPassword) => empty(StatusCode::PROXY_AUTHENTICATION_REQUIRED),
        Err(Setback::Failed(failure)) => {
            return Err(over_every_address(failure, &route, connect_deadline).await);
        }
    };
    let head = head_of(&response, tunnel);
    let body = Body::new(response, &head, slot);
    Ok((head, body))
}

fn for_reqwest(client: &Client, request: Request) -> RequestBuilder {
    let mut builder = match request.method {
        Method::Get => client.get(request.url),
        Method::Post => client.post(request.url),
    };
    builder = builder.header(ACCEPT_ENCODING, "gzip");
    for (name, value) in request.headers {
        builder = builder.header(name, value);
    }
    match request.body {
        Some(body) => builder.body(body),
        None => builder,
    }
}

async fn execute(
    request: RequestBuilder,
    route: &Route,
    deadline: Instant,
) -> Result<Response, Setback> {
    let (sent, stage) = stage::track(route, timeout_at(deadline, request.send())).await;
    match sent {
        Ok(Ok(response)) => Ok(response),
        Ok(Err(error)) => Err(fault::of_request(&error, stage, route)),
        Err(_) => Err(Setback::Failed(fault::of_silence(stage))),
    }
}

/// reqwest hides why a CONNECT failed, so the proxy is asked once more, with no request to carry.
/// Under an http URL reqwest hands the method to the proxy as it is, and returns the reply.
async fn ask_why(client: &Client, route: &Route, deadline: Instant) -> Result<Response, Failure> {
    let url = route.origin.replacen("https", "http", 1);
    let connect = client.request(reqwest::Method::CONNECT, url);
    match execute(connect, route, deadline).await {
        Ok(response) if !response.status().is_success() => Ok(response),
        Err(Setback::Failed(failure)) if failure.fault == Fault::NotHttp => {
            Err(Failure::at_proxy(Fault::NotHttp))
        }
        // The first refusal stands, whatever came of the second try.
        _ => Err(Failure::at_proxy(Fault::ProxyFailed)),
    }
}

fn empty(status: StatusCode) -> Response {
    let mut response = hyper::Response::new("");
    *response.status_mut() = status;
    response.into()
}

/// reqwest tells of one address only, and a route may ask that a block holds for all of them.
async fn over_every_address(failure: Failure, route: &Route, deadline: Instant) -> Failure {
    let unconnected = matches!(
        failure.fault,
        Fault::Refused | Fault::Unreachable | Fault::Prohibited
    );
    if !(route.every_address && route.proxy.is_none() && unconnected) {
        return failure;
    }
    let mut faults = timeout_at(deadline, connect_to_each(route))
        .await
        .unwrap_or(vec![Fault::ConnectTimeout]);
    faults.push(failure.fault);
    Fault::least_conclusive(faults).map_or(failure, Failure::from)
}

async fn connect_to_each(route: &Route) -> Vec<Fault> {
    let url = Url::parse(&route.origin).ok();
    let name = url.as_ref().and_then(Url::domain);
    let port = url.as_ref().and_then(Url::port_or_known_default);
    let (Some(name), Some(port)) = (name, port) else {
        // The host is an address, which has been tried.
        return Vec::new();
    };
    let connect = |address| async move {
        match TcpStream::connect(SocketAddr::new(address, port)).await {
            Ok(_) => Fault::Lost,
            Err(error) => fault::of_socket(&error),
        }
    };
    match dns::addresses(name, &route.addresses).await {
        Ok(addresses) => join_all(addresses.into_iter().map(connect)).await,
        Err(_) => vec![Fault::Dns],
    }
}

fn head_of(response: &Response, tunnel: bool) -> Head {
    let text = |value: &HeaderValue| String::from_utf8_lossy(value.as_bytes()).into_owned();
    let headers = response.headers().iter();
    let since_epoch = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    Head {
        status: response.status().as_u16(),
        headers: headers
            .map(|(name, value)| (name.to_string(), text(value)))
            .collect(),
        tunnel,
        unix_ms: since_epoch.as_millis() as u64,
    }
}
