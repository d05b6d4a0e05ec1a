//! How far a request has come. reqwest does not say, so the hooks that it and rustls call note it.

use std::cell::Cell;

use policy_core::{Hop, Route};

tokio::task_local! {
    /// reqwest opens a connection in the task that awaits the request, so the hooks find this.
    static MILESTONES: Cell<Milestones>;
}

/// What has happened so far. A proxy that speaks TLS has a handshake and a certificate of its own.
#[derive(Clone, Copy, Default)]
struct Milestones {
    handshakes_begun: u8,
    certificates_accepted: u8,
    open: bool,
}

/// What a request was waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    /// An address, a socket, or the proxy's tunnel.
    Connecting,
    /// The server's half of a TLS handshake.
    Greeting,
    /// The end of a handshake in which the server's certificate was accepted.
    Finishing,
    /// The response's head.
    Requesting,
}

/// What a request was waiting for, and from whom.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stage {
    pub phase: Phase,
    pub hop: Option<Hop>,
}

/// Awaits a request by `route`, and tells at which stage it ended.
pub(crate) async fn track<T>(route: &Route, request: impl Future<Output = T>) -> (T, Stage) {
    let tracked = async {
        let result = request.await;
        let proxy = route.proxy.as_ref().map(|proxy| proxy.origin.as_str());
        (result, MILESTONES.with(Cell::get).stage(proxy))
    };
    MILESTONES.scope(Cell::default(), tracked).await
}

pub(crate) fn note_handshake() {
    note(|so_far| so_far.handshakes_begun += 1);
}

pub(crate) fn note_certificate_accepted() {
    note(|so_far| so_far.certificates_accepted += 1);
}

pub(crate) fn note_open() {
    note(|so_far| so_far.open = true);
}

fn note(change: impl FnOnce(&mut Milestones)) {
    _ = MILESTONES.try_with(|cell| {
        let mut milestones = cell.get();
        change(&mut milestones);
        cell.set(milestones);
    });
}

fn speaks_tls(origin: &str) -> bool {
    origin.starts_with("https:")
}

impl Milestones {
    fn stage(self, proxy_origin: Option<&str>) -> Stage {
        let proxy_handshakes = u8::from(proxy_origin.is_some_and(speaks_tls));
        let past_proxy = self.open || self.handshakes_begun > proxy_handshakes;
        let phase = if self.open {
            Phase::Requesting
        } else if self.handshakes_begun > self.certificates_accepted {
            Phase::Greeting
        } else if past_proxy {
            Phase::Finishing
        } else {
            Phase::Connecting
        };
        let at_proxy = proxy_origin.is_some() && !past_proxy;
        Stage {
            phase,
            hop: at_proxy.then_some(Hop::Proxy),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stage(proxy: Option<&str>, handshakes_begun: u8, certificates_accepted: u8) -> Stage {
        let milestones = Milestones {
            handshakes_begun,
            certificates_accepted,
            open: false,
        };
        milestones.stage(proxy)
    }

    #[test]
    fn the_first_handshake_is_the_endpoints_unless_the_proxy_speaks_tls() {
        assert_eq!(stage(None, 1, 0).hop, None);
        assert_eq!(stage(Some("http://proxy:1"), 1, 0).hop, None);
        assert_eq!(stage(Some("https://proxy:1"), 1, 0).hop, Some(Hop::Proxy));
        assert_eq!(stage(Some("https://proxy:1"), 2, 1).hop, None);
    }

    #[test]
    fn after_the_proxys_certificate_comes_its_tunnel() {
        let proxy = Some("https://proxy:1");
        assert_eq!(stage(proxy, 1, 0).phase, Phase::Greeting);
        assert_eq!(stage(proxy, 1, 1).phase, Phase::Connecting);
        assert_eq!(stage(proxy, 2, 1).phase, Phase::Greeting);
        assert_eq!(stage(proxy, 2, 2).phase, Phase::Finishing);
    }
}
