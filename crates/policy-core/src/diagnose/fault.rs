//! Transport failures, as drivers report them.

use super::{
    cause::Cause,
    problem::{Hop, Problem},
    reason::{Detail, Reason},
};

names! {
    /// How an exchange failed below HTTP.
    Fault {
        Dns = "dns": "The name did not resolve.",
        Refused = "refused": "The port refused the connection.",
        Unreachable = "unreachable": "There is no route to the address.",
        Prohibited = "prohibited": "This machine forbids the connection.",
        OutOfFiles = "out_of_files": "This process has no file descriptor left.",
        Timeout = "timeout": "The time ran out.",
        ConnectTimeout = "connect_timeout": "The time ran out before a connection was open.",
        HandshakeTimeout = "handshake_timeout": "The time ran out in the TLS handshake.",
        Lost = "lost": "The connection was reset, or closed before a response head.",
        EarlyReply = "early_reply": "The server spoke before the request was written, and the client dropped what it said.",
        Truncated = "truncated": "The connection was closed inside a body of known framing.",
        BadEncoding = "bad_encoding": "The body could not be inflated.",
        TlsInterrupted = "tls_interrupted": "The connection was closed or reset in the handshake.",
        CertificateExpired = "certificate_expired": "The certificate has expired, or is not valid yet.",
        CertificateName = "certificate_name": "The certificate is for another host.",
        CertificateIssuer = "certificate_issuer": "No trusted authority issued the certificate.",
        CertificateNoName = "certificate_no_name": "The certificate has no subject alternative name.",
        TlsCertificate = "tls_certificate": "The certificate was not accepted for another reason.",
        ClientCertificate = "client_certificate": "The server wants a client certificate, or refused the one it got.",
        NoSharedCipher = "no_shared_cipher": "The two sides share no TLS version or cipher.",
        NotTls = "not_tls": "The port answered the handshake with something other than TLS.",
        Tls = "tls": "The handshake failed for another reason.",
        ProxyDenied = "proxy_denied": "The proxy's rules forbid the connection, and it gave no HTTP status.",
        ProxyAuth = "proxy_auth": "The proxy refused its credentials, and gave no HTTP status.",
        ProxyFailed = "proxy_failed": "The proxy could not reach the endpoint, and gave no HTTP status.",
        NotHttp = "not_http": "The reply could not be parsed as HTTP.",
        Other = "other": "Anything else.",
    }
}

impl Fault {
    /// What curl's exit code says happened; `None` for 0.
    pub(crate) fn of_curl_exit(exit: u32) -> Option<Self> {
        Some(match exit {
            0 => return None,
            1 => Self::NotHttp,
            6 => Self::Dns,
            7 => Self::Refused,
            18 => Self::Truncated,
            28 => Self::Timeout,
            35 => Self::Tls,
            52 | 55 | 56 => Self::Lost,
            60 => Self::TlsCertificate,
            _ => Self::Other,
        })
    }

    /// Whether no socket was opened.
    pub fn before_connection(self) -> bool {
        matches!(
            self,
            Self::Dns | Self::Refused | Self::Unreachable | Self::Prohibited | Self::ConnectTimeout
        )
    }

    /// Of the faults at a host's addresses, the one that least shows the host to be blocked.
    pub fn least_conclusive(faults: impl IntoIterator<Item = Self>) -> Option<Self> {
        faults.into_iter().min_by_key(|fault| match fault {
            Self::Unreachable | Self::Prohibited => 2,
            Self::Refused => 1,
            _ => 0,
        })
    }

    pub(crate) fn cause(self) -> Cause {
        match self {
            Self::Dns => Cause::DnsFailure,
            Self::Refused | Self::Unreachable | Self::Prohibited | Self::OutOfFiles => {
                Cause::ConnectFailed
            }
            Self::Timeout | Self::ConnectTimeout | Self::HandshakeTimeout => Cause::Timeout,
            // What it said may have been a 503 that sheds load, so another try is worth it.
            Self::Lost | Self::EarlyReply => Cause::ConnectionLost,
            Self::Truncated => Cause::ResponseTruncated,
            Self::BadEncoding => Cause::InvalidResponse,
            Self::TlsInterrupted => Cause::TlsInterrupted,
            Self::CertificateExpired
            | Self::CertificateName
            | Self::CertificateIssuer
            | Self::CertificateNoName
            | Self::TlsCertificate => Cause::TlsCertificate,
            Self::ClientCertificate | Self::NoSharedCipher | Self::NotTls | Self::Tls => {
                Cause::TlsFailed
            }
            Self::ProxyDenied => Cause::ProxyDenied,
            Self::ProxyAuth => Cause::ProxyAuth,
            Self::ProxyFailed => Cause::ProxyFailed,
            Self::NotHttp => Cause::NotHttp,
            Self::Other => Cause::TransportFailed,
        }
    }

    fn detail(self) -> Option<Detail> {
        Some(match self {
            Self::Refused => Detail::PortClosed,
            Self::Unreachable | Self::Prohibited => Detail::NoWayOut,
            Self::OutOfFiles => Detail::OutOfFiles,
            Self::ConnectTimeout => Detail::ConnectTimeout,
            Self::HandshakeTimeout => Detail::HandshakeStalled,
            Self::EarlyReply => Detail::SpokeFirst,
            Self::BadEncoding => Detail::BadEncoding,
            Self::CertificateExpired => Detail::CertificateExpired,
            Self::CertificateName => Detail::CertificateName,
            Self::CertificateIssuer => Detail::CertificateIssuer,
            Self::CertificateNoName => Detail::CertificateNoName,
            Self::ClientCertificate => Detail::ClientCertificate,
            Self::NoSharedCipher => Detail::NoSharedCipher,
            Self::NotTls => Detail::NotTls,
            _ => return None,
        })
    }
}

/// A fault, and where it came.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Failure {
    /// What happened.
    pub fault: Fault,
    /// The proxy, if it happened on the way there or before its tunnel was open.
    pub hop: Option<Hop>,
}

impl Failure {
    /// A fault on the way to the proxy, or before its tunnel was open.
    pub fn at_proxy(fault: Fault) -> Self {
        Self {
            fault,
            hop: Some(Hop::Proxy),
        }
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::ProxyDenied | Fault::ProxyAuth | Fault::ProxyFailed => Self::at_proxy(fault),
            _ => Self { fault, hop: None },
        }
    }
}

impl From<Failure> for Problem {
    fn from(Failure { fault, hop }: Failure) -> Self {
        let problem = Self {
            reason: fault.detail().map(Reason::from),
            port_refused: fault == Fault::Refused,
            ..fault.cause().into()
        };
        if hop.is_none() || fault == Fault::OutOfFiles {
            return problem;
        }
        let problem = Self { hop, ..problem };
        match problem.cause {
            // A proxy name that does not resolve is curl's exit 5, outside the retry boundary.
            Cause::DnsFailure => problem.becomes(Cause::TransportFailed, Detail::ProxyUnreachable),
            Cause::ConnectFailed | Cause::TransportFailed | Cause::NotHttp | Cause::TlsFailed => {
                problem.becomes(problem.cause, Detail::ProxyUnreachable)
            }
            Cause::Timeout => problem.becomes(Cause::Timeout, Detail::ProxySilent),
            Cause::ConnectionLost => problem.or_because(Detail::ProxyHungUp),
            _ => problem,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Fault::*, *};

    #[test]
    fn one_address_that_may_be_open_outweighs_all_blocked_ones() {
        let least = |faults: &[Fault]| Fault::least_conclusive(faults.iter().copied());
        assert_eq!(least(&[Unreachable, Refused, Prohibited]), Some(Refused));
        assert_eq!(least(&[Refused, ConnectTimeout]), Some(ConnectTimeout));
        assert_eq!(least(&[]), None);
    }
}
