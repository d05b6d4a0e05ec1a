//! From the errors of hyper, rustls and the system to the core's faults, by the stage that they came in.

use std::{error::Error, io, iter};

use policy_core::Fault;

use crate::dns::Unresolved;

/// A fault, and whether it was on the way to the proxy or in opening its tunnel.
pub(crate) type Broken = (Fault, bool);

/// The deepest `T` among the error and all that caused it. An `io::Error` leaves its payload out of `source`.
fn find<'a, T: Error + 'static>(error: &'a (dyn Error + 'static)) -> Option<&'a T> {
    let chain = iter::successors(Some(error), |&error| {
        match error.downcast_ref::<io::Error>() {
            Some(error) => error.get_ref().map(|inner| inner as &(dyn Error + 'static)),
            None => error.source(),
        }
    });
    chain.filter_map(|error| error.downcast_ref()).last()
}

pub(crate) fn of_dial(error: &(dyn Error + 'static)) -> Fault {
    use io::ErrorKind::*;
    if find::<Unresolved>(error).is_some() {
        return Fault::Dns;
    }
    match find::<io::Error>(error).map(|error| (error.kind(), error.raw_os_error())) {
        Some((ConnectionRefused, _)) => Fault::Refused,
        Some((PermissionDenied, _)) => Fault::Prohibited,
        Some((TimedOut, _)) => Fault::Timeout,
        Some((ConnectionReset | ConnectionAborted | BrokenPipe, _)) => Fault::Lost,
        Some((NetworkUnreachable | HostUnreachable | NetworkDown | AddrNotAvailable, _)) => {
            Fault::Unreachable
        }
        #[cfg(unix)]
        Some((_, Some(libc::EAFNOSUPPORT))) => Fault::Unreachable,
        _ => Fault::Other,
    }
}

pub(crate) fn of_handshake(error: &io::Error) -> Fault {
    match find(error) {
        Some(rustls::Error::InvalidCertificate(_) | rustls::Error::NoCertificatesPresented) => {
            Fault::TlsCertificate
        }
        Some(_) => Fault::Tls,
        None => Fault::TlsInterrupted,
    }
}

pub(crate) fn of_request(error: &hyper::Error) -> Fault {
    match find::<rustls::Error>(error) {
        // Under TLS 1.3 a server that wants a client certificate says so only after the handshake.
        Some(_) => Fault::Tls,
        None if error.is_parse() => Fault::NotHttp,
        None => Fault::Lost,
    }
}

pub(crate) fn of_body(error: &hyper::Error) -> Fault {
    match find::<io::Error>(error).map(io::Error::kind) {
        Some(io::ErrorKind::UnexpectedEof) => Fault::Truncated,
        _ => Fault::Lost,
    }
}
