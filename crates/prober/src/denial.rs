//! The one request of `inferprobe denied`.

use std::{net::SocketAddr, time::Duration};

use futures_util::future::join_all;
use policy_core::{
    Fault,
    denial::{DenialCheck, DenialReport, Observation},
};
use tokio::{
    net::TcpStream,
    time::{Instant, timeout_at},
};

use crate::{
    Authorities,
    client::{Call, Client},
    dns, fault,
};

/// A sandbox's denial says so in its first bytes, and sends them with the head.
const BODY_BYTES: usize = 16 << 10;
const BODY_TIME: Duration = Duration::from_secs(1);

/// Tries the URL once, and judges what came of it.
pub async fn check_denial(check: &DenialCheck, authorities: &Authorities) -> DenialReport {
    let began = Instant::now();
    let deadline = began + Duration::from_millis(check.timeout_ms);
    let mut seen = vec![request(check, authorities, deadline).await];
    // The client tells of one address only, and a block must hold for all of them.
    if check.route.proxy.is_none()
        && matches!(seen[0], Observation::Fault(fault, _) if fault.before_connection())
    {
        seen.extend(
            timeout_at(deadline, connect_to_each(check))
                .await
                .unwrap_or(vec![TIMED_OUT]),
        );
    }
    check.judge(&seen, began.elapsed().as_millis() as u64)
}

const TIMED_OUT: Observation = Observation::Fault(Fault::Timeout, false);

async fn request(check: &DenialCheck, authorities: &Authorities, deadline: Instant) -> Observation {
    let DenialCheck {
        url,
        headers,
        route,
        timeout_ms,
        ..
    } = check;
    let call = Call {
        url,
        headers,
        route,
        connect_timeout_ms: *timeout_ms,
        authorities,
    };
    let (head, mut body) = match timeout_at(deadline, Client::default().send(&call, "")).await {
        Ok(Ok(response)) => response,
        Ok(Err((fault, at_proxy))) => return Observation::Fault(fault, at_proxy),
        Err(_) => return TIMED_OUT,
    };
    let (mut start, deadline) = (Vec::new(), deadline.min(Instant::now() + BODY_TIME));
    while head.status >= 400
        && start.len() < BODY_BYTES
        && let Ok(Ok(Some(bytes))) = timeout_at(deadline, body.next()).await
    {
        start.extend_from_slice(&bytes);
    }
    Observation::Response(head, start)
}

async fn connect_to_each(check: &DenialCheck) -> Vec<Observation> {
    let url = url::Url::parse(&check.route.origin).ok();
    let host_and_port = url
        .as_ref()
        .and_then(|url| url.domain().zip(url.port_or_known_default()));
    let Some((host, port)) = host_and_port else {
        return Vec::new();
    };
    let connect = |address: SocketAddr| async move {
        let fault = TcpStream::connect(address)
            .await
            .map_or_else(|error| fault::of_dial(&error), |_| Fault::Lost);
        Observation::Fault(fault, false)
    };
    join_all(
        dns::lookup(host, port)
            .await
            .unwrap_or_default()
            .into_iter()
            .map(connect),
    )
    .await
}
