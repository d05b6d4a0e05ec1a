//! From the errors of reqwest, hyper, rustls and the system to the core's faults.

use std::{error::Error, io, iter};

use policy_core::Fault;

use crate::dns::Unresolved;

/// A request that got no response from its endpoint.
pub(crate) enum Failure {
    /// A fault, and whether it was while opening a tunnel.
    Fault(Fault, bool),
    /// The proxy refused CONNECT, with a status that reqwest keeps to itself.
    TunnelRefused,
    /// The proxy answered CONNECT with 407, the one status that reqwest tells.
    TunnelNeedsPassword,
}

/// The error and all that caused it. An `io::Error` leaves its payload out of `source`.
fn chain<'a>(error: &'a reqwest::Error) -> impl Iterator<Item = &'a (dyn Error + 'static)> {
    iter::successors(Some(error as &(dyn Error + 'static)), |&error| {
        match error.downcast_ref::<io::Error>() {
            Some(error) => error.get_ref().map(|inner| inner as &(dyn Error + 'static)),
            None => error.source(),
        }
    })
}

fn find<T: Error + 'static>(error: &reqwest::Error) -> Option<&T> {
    chain(error).filter_map(|error| error.downcast_ref()).last()
}

/// Some errors have private types and show only in their words; the wire tests pin each one.
fn says(error: &reqwest::Error, start: &str) -> bool {
    chain(error).any(|error| error.to_string().starts_with(start))
}

pub(crate) fn of_request(error: &reqwest::Error, tls: bool) -> Failure {
    let io = find::<io::Error>(error);
    let hung_up = io.is_some_and(|error| {
        use io::ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof};
        matches!(error.kind(), ConnectionReset | ConnectionAborted | BrokenPipe | UnexpectedEof)
    });
    // A refusal is by far the most frequent error, so it is told first.
    if error.is_connect() && io.is_some_and(|error| error.kind() == io::ErrorKind::ConnectionRefused) {
        return Failure::Fault(Fault::Refused, false);
    }
    if says(error, "tunnel error: proxy authorization") {
        return Failure::TunnelNeedsPassword;
    }
    if says(error, "tunnel error: unsuccessful") {
        return Failure::TunnelRefused;
    }
    let at_proxy = says(error, "tunnel error");
    let fault = match (find::<rustls::Error>(error), io) {
        (Some(rustls::Error::InvalidCertificate(_) | rustls::Error::NoCertificatesPresented), _) => {
            Fault::TlsCertificate
        }
        (Some(_), _) => Fault::Tls,
        _ if find::<Unresolved>(error).is_some() => Fault::Dns,
        _ if error.is_timeout() => Fault::Timeout,
        _ if error.is_builder() => Fault::Other,
        _ if error.is_connect() && hung_up && tls && !at_proxy => Fault::TlsInterrupted,
        (_, Some(io)) if error.is_connect() && !hung_up => of_connect(io),
        // A server that speaks first, as SSH does, may do so before the request is written.
        _ if find::<hyper::Error>(error).is_some_and(hyper::Error::is_parse)
            || says(error, "received unexpected message") =>
        {
            Fault::NotHttp
        }
        _ => Fault::Lost,
    };
    Failure::Fault(fault, at_proxy)
}

pub(crate) fn of_connect(error: &io::Error) -> Fault {
    use io::ErrorKind::*;
    match (error.kind(), error.raw_os_error()) {
        (ConnectionRefused, _) => Fault::Refused,
        (PermissionDenied, _) => Fault::Prohibited,
        (TimedOut, _) => Fault::Timeout,
        (NetworkUnreachable | HostUnreachable | NetworkDown | AddrNotAvailable, _) => Fault::Unreachable,
        #[cfg(unix)]
        (_, Some(libc::EAFNOSUPPORT)) => Fault::Unreachable,
        _ => Fault::Other,
    }
}

pub(crate) fn of_body(error: &reqwest::Error) -> Fault {
    match find::<io::Error>(error).map(io::Error::kind) {
        Some(io::ErrorKind::UnexpectedEof) => Fault::Truncated,
        _ => Fault::Lost,
    }
}
