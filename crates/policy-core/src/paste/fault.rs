//! The words in which curl, Node and Python tell of a failure below HTTP. All text is in lower case.

use super::Pasted;
use crate::diagnose::Fault;

/// The first row with a fragment in the text decides, so the particular stands before the general.
#[rustfmt::skip]
const WORDINGS: &[(&[&str], Fault)] = &[
    (&["certificate has expired", "cert_has_expired", "certificate is not yet valid", "cert_not_yet_valid"], Fault::CertificateExpired),
    (&["cert_altname_invalid", "certificate's altnames", "certificate is not valid for", "match target host", "matches target "], Fault::CertificateName),
    (&["self-signed cert", "self signed cert", "self_signed_cert", "local issuer certificate", "unable to verify the first certificate"], Fault::CertificateIssuer),
    (&["certificate required", "certificate_required", "alert bad certificate", "alert unknown ca"], Fault::ClientCertificate),
    (&["certificate verify failed", "ssl certificate problem"], Fault::TlsCertificate),
    (&["wrong version number", "wrong_version_number", "packet length too long", "record layer failure"], Fault::NotTls),
    (&["alert handshake failure", "alert protocol version", "no shared cipher", "routines::unsupported protocol"], Fault::NoSharedCipher),
    (&["could not resolve", "getaddrinfo e", "getaddrinfo failed", "enotfound ", "eai_again", "name or service not known", "in name resolution", "nodename nor servname", "no address associated", "no such host"], Fault::Dns),
    (&["handshake operation timed out", "ssl connection timeout", "ssl/tls connection timeout"], Fault::HandshakeTimeout),
    (&["connecttimeout", "connect timeout error", "connect etimedout", "connection timed out", "connection timeout after", "timeout was reached"], Fault::ConnectTimeout),
    (&["timed out", "readtimeout", "headers timeout error", "body timeout error", "etimedout", "operation too slow", "aborted due to timeout"], Fault::Timeout),
    (&["ehostunreach", "enetunreach", "no route to host", "network is unreachable"], Fault::Unreachable),
    (&["connect eacces", "connect eperm"], Fault::Prohibited),
    (&["econnrefused", "connection refused", "actively refused", "failed to connect to", "couldn't connect to server", "all connection attempts failed"], Fault::Refused),
    (&["connect emfile", "too many open files"], Fault::OutOfFiles),
    (&["transfer closed with", "bytes missing", "not closed cleanly", "reset by server", "complete message body", "incompleteread", "premature close"], Fault::Truncated),
    (&["unrecognized content encoding", "processing content unencoding", "decodingerror", "z_data_error"], Fault::BadEncoding),
    (&["received http/0.9", "unsupported http/1", "illegal status line", "badstatusline", "httpparsererror", "hpe_invalid"], Fault::NotHttp),
    (&["before secure tls connection"], Fault::TlsInterrupted),
    (&["econnreset", "reset by peer", "empty reply from server", "other side closed", "socket hang up", "server disconnected", "closed connection without response",
       "forcibly closed", "broken pipe", "write epipe", "unexpected eof", "eof occurred", "ssl_error_syscall", "connect aborted"], Fault::Lost),
];

/// Each is followed by the status of a refused CONNECT.
const TUNNEL_REFUSALS: &[&str] = &[
    "connect tunnel failed, response ",
    "received http code ",
    "proxyerror: ",
    "proxyerror('",
    "tunnel connection failed: ",
    "proxy response (",
    "could not be established, statuscode=",
];

/// A connection that is lost beside one of these was lost in the TLS handshake.
const IN_HANDSHAKE: &[&str] = &["ssl_connect", "connecterror", "tls connect error"];
const AT_PROXY: &[&str] = &[
    "resolve proxy",
    "proxy connect aborted",
    "connect to proxy",
    "socks5 ",
];

const HANDSHAKE_EXIT: u8 = 35;
const SOCKS_EXIT: u8 = 97;

fn has_any(text: &str, fragments: &[&str]) -> bool {
    fragments.iter().any(|fragment| text.contains(fragment))
}

/// The status with which a proxy refused CONNECT.
pub fn refused_tunnel(text: &str) -> Option<u16> {
    TUNNEL_REFUSALS.iter().find_map(|lead| {
        let (_, rest) = text.split_once(lead)?;
        rest.get(..3)?.parse().ok().filter(|&status| status >= 300)
    })
}

/// The fault that a client's error names.
pub fn in_words(text: &str) -> Option<Pasted> {
    let fault = match named(text)? {
        Fault::Lost if has_any(text, IN_HANDSHAKE) => Fault::TlsInterrupted,
        fault => fault,
    };
    Some(placed(fault, text))
}

/// The fault of an exit code. Several faults share a code, and the message tells them apart.
pub fn of_curl_exit(exit: u8, message: &str) -> Option<Pasted> {
    let general = Fault::of_curl_exit(exit.into())?;
    let fault = match (exit, named(message)) {
        (HANDSHAKE_EXIT, Some(Fault::Lost)) => Fault::TlsInterrupted,
        (SOCKS_EXIT, _) => socks_refusal(message),
        (_, named) => named
            .filter(|&named| refines(named, general))
            .unwrap_or(general),
    };
    Some(placed(fault, message))
}

/// "Failed to connect" opens a timeout's message too, so words may overrule only a vague code.
fn refines(named: Fault, general: Fault) -> bool {
    let is_vague = matches!(general, Fault::Other | Fault::Tls);
    // Under TLS 1.3 the server refuses a client's certificate only after the handshake.
    is_vague || named == Fault::ClientCertificate || named.cause() == general.cause()
}

fn named(text: &str) -> Option<Fault> {
    let (_, fault) = WORDINGS
        .iter()
        .find(|(fragments, _)| has_any(text, fragments))?;
    Some(*fault)
}

/// curl ends the message with the code of the proxy's reply, where 2 is "not allowed".
fn socks_refusal(message: &str) -> Fault {
    if has_any(message, &["user was rejected", "authentication"]) {
        Fault::ProxyAuth
    } else if message.ends_with("(2)") {
        Fault::ProxyDenied
    } else {
        Fault::ProxyFailed
    }
}

fn placed(fault: Fault, text: &str) -> Pasted {
    Pasted {
        tunnel: has_any(text, AT_PROXY),
        ..Pasted::of_fault(fault)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_fragment_is_in_lower_case_and_reaches_its_own_row() {
        for (fragments, fault) in WORDINGS {
            for fragment in *fragments {
                assert_eq!(*fragment, fragment.to_lowercase());
                assert_eq!(named(fragment), Some(*fault), "{fragment}");
            }
        }
    }

    #[test]
    fn a_reset_is_named_by_its_stage() {
        let reset = |exit| {
            of_curl_exit(exit, "connection reset by peer")
                .unwrap()
                .fault
        };
        assert_eq!(reset(35), Some(Fault::TlsInterrupted));
        assert_eq!(reset(56), Some(Fault::Lost));
    }
}
