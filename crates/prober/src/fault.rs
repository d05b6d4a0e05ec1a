//! From the errors of reqwest, hyper, rustls and the system to the core's faults.

use std::{error::Error, io, iter};

use policy_core::{Failure, Fault, Hop, Proxy, Route};
use rustls::{AlertDescription, CertificateError};

use crate::{
    descriptors,
    stage::{Phase, Stage},
    tls::NoAlternativeName,
};

type AnyError = dyn Error + 'static;

/// Why a request got no response from its endpoint.
pub(crate) enum Setback {
    Failed(Failure),
    /// The proxy refused CONNECT, with a status that reqwest keeps to itself.
    TunnelRefused,
    /// The proxy answered CONNECT with 407, the one status that reqwest tells.
    TunnelNeedsPassword,
}

/// A proxy's errors have private types and show only in their words. The first row that fits
/// counts, and the wire tests pin each.
const SOCKS_ERRORS: [(&str, Fault); 6] = [
    ("failed to create underlying connection", Fault::Unreachable),
    ("io error", Fault::Lost),
    ("connection not allowed", Fault::ProxyDenied),
    ("credentials not accepted", Fault::ProxyAuth),
    ("authentication", Fault::ProxyAuth),
    ("", Fault::ProxyFailed),
];

/// The time ran out at `stage`.
pub(crate) fn of_silence(stage: Stage) -> Failure {
    let fault = match stage.phase {
        Phase::Connecting => Fault::ConnectTimeout,
        Phase::Greeting | Phase::Finishing => Fault::HandshakeTimeout,
        Phase::Requesting => Fault::Timeout,
    };
    let hop = stage.hop;
    Failure { fault, hop }
}

pub(crate) fn of_request(error: &reqwest::Error, stage: Stage, route: &Route) -> Setback {
    if error.is_timeout() {
        return Setback::Failed(of_silence(stage));
    }
    if stage.hop == Some(Hop::Proxy)
        && let Some(setback) = of_tunnel(error, route)
    {
        return setback;
    }
    let io = find::<io::Error>(error);
    let fault = if io.is_some_and(descriptors::are_spent) {
        Fault::OutOfFiles
    } else if error.is_dns() {
        Fault::Dns
    } else if let Some(error) = find::<rustls::Error>(error) {
        of_tls(error, stage.phase)
    } else {
        match stage.phase {
            Phase::Connecting => io.map_or(Fault::Other, of_socket),
            Phase::Greeting | Phase::Finishing => Fault::TlsInterrupted,
            Phase::Requesting => of_head(error),
        }
    };
    let hop = stage.hop;
    Setback::Failed(Failure { fault, hop })
}

/// What the proxy did when it was asked for a way through, if it came to that.
fn of_tunnel(error: &reqwest::Error, route: &Route) -> Option<Setback> {
    let said = |prefix: &str| {
        chain(error).find_map(|error| Some(error.to_string().strip_prefix(prefix)?.to_owned()))
    };
    if route.proxy.as_ref().is_some_and(Proxy::is_socks) {
        let Some(words) = said("SOCKS error: ") else {
            // socks4 and socks5 are given an address, so the endpoint's name is looked up here.
            let unresolved = Setback::Failed(Failure::from(Fault::Dns));
            return error.is_dns().then_some(unresolved);
        };
        let (_, fault) = SOCKS_ERRORS.iter().find(|(part, _)| words.contains(part))?;
        return Some(Setback::Failed(Failure::at_proxy(*fault)));
    }
    match said("tunnel error: ")?.as_str() {
        "proxy authorization required" => Some(Setback::TunnelNeedsPassword),
        "unsuccessful" | "proxy response headers too long" => Some(Setback::TunnelRefused),
        "unexpected end of file" => Some(Setback::Failed(Failure::at_proxy(Fault::Lost))),
        _ => None,
    }
}

pub(crate) fn of_socket(error: &io::Error) -> Fault {
    use io::ErrorKind::*;
    if descriptors::are_spent(error) {
        return Fault::OutOfFiles;
    }
    if error.raw_os_error() == Some(libc::EAFNOSUPPORT) {
        return Fault::Unreachable;
    }
    match error.kind() {
        ConnectionRefused => Fault::Refused,
        PermissionDenied => Fault::Prohibited,
        TimedOut => Fault::ConnectTimeout,
        ConnectionReset | ConnectionAborted | BrokenPipe | UnexpectedEof => Fault::Lost,
        NetworkUnreachable | HostUnreachable | NetworkDown | AddrNotAvailable => Fault::Unreachable,
        _ => Fault::Other,
    }
}

fn of_head(error: &reqwest::Error) -> Fault {
    let Some(error) = find::<hyper::Error>(error) else {
        return Fault::Lost;
    };
    if error.is_parse() {
        Fault::NotHttp
    } else if error.to_string().contains("unexpected message") {
        // hyper drops what comes before it has written the request. Only a server on this
        // machine is that fast.
        Fault::EarlyReply
    } else {
        Fault::Lost
    }
}

pub(crate) fn of_body(error: &AnyError) -> Fault {
    let kind = find::<io::Error>(error).map(io::Error::kind);
    if kind == Some(io::ErrorKind::UnexpectedEof) {
        Fault::Truncated
    } else if find::<hyper::Error>(error).is_some() {
        Fault::Lost
    } else {
        // Besides hyper, only the gzip decoder handles a body.
        Fault::BadEncoding
    }
}

fn of_tls(error: &rustls::Error, phase: Phase) -> Fault {
    use rustls::{Error::*, InvalidMessage::*};
    match error {
        InvalidCertificate(error) => of_certificate(error),
        NoCertificatesPresented => Fault::TlsCertificate,
        AlertReceived(alert) => of_alert(*alert, phase),
        PeerIncompatible(_) => Fault::NoSharedCipher,
        InvalidMessage(InvalidContentType | UnknownProtocolVersion) => Fault::NotTls,
        // The verifier had no descriptor with which to read a source of CAs.
        Other(other) if other.0.is::<io::Error>() => Fault::OutOfFiles,
        _ => Fault::Tls,
    }
}

fn of_certificate(error: &CertificateError) -> Fault {
    use CertificateError::*;
    match error {
        Expired | ExpiredContext { .. } | NotValidYet | NotValidYetContext { .. } => {
            Fault::CertificateExpired
        }
        NotValidForName | NotValidForNameContext { .. } => Fault::CertificateName,
        UnknownIssuer => Fault::CertificateIssuer,
        // The certificate is sound, but the handshake was not signed with its key.
        BadSignature => Fault::Tls,
        Other(other) if other.0.is::<NoAlternativeName>() => Fault::CertificateNoName,
        _ => Fault::TlsCertificate,
    }
}

fn of_alert(alert: AlertDescription, phase: Phase) -> Fault {
    use AlertDescription::*;
    match alert {
        // TLS 1.2 has one alert for both. Once the server has sent its certificate, the cipher
        // is agreed.
        HandshakeFailure if phase == Phase::Greeting => Fault::NoSharedCipher,
        HandshakeFailure => Fault::ClientCertificate,
        InsufficientSecurity | ProtocolVersion => Fault::NoSharedCipher,
        CertificateRequired
        | BadCertificate
        | UnsupportedCertificate
        | CertificateRevoked
        | CertificateExpired
        | CertificateUnknown
        | UnknownCA => Fault::ClientCertificate,
        _ => Fault::Tls,
    }
}

/// The error and all that caused it. An `io::Error` leaves its payload out of `source`.
fn chain(error: &AnyError) -> impl Iterator<Item = &AnyError> {
    iter::successors(Some(error), |&error| {
        match error.downcast_ref::<io::Error>() {
            Some(error) => error.get_ref().map(|inner| inner as &AnyError),
            None => error.source(),
        }
    })
}

/// The deepest `T` in the chain.
fn find<T: Error + 'static>(error: &AnyError) -> Option<&T> {
    chain(error).filter_map(|error| error.downcast_ref()).last()
}
