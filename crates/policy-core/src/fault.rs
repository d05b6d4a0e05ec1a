//! Transport failures, as drivers report them.

use crate::Cause;

names! {
    /// How an exchange failed below HTTP.
    Fault {
        Dns = "dns": "The name did not resolve.",
        Refused = "refused": "The port refused the connection.",
        Unreachable = "unreachable": "There is no route to the address.",
        Prohibited = "prohibited": "This machine forbids the connection.",
        Timeout = "timeout": "The time ran out.",
        Lost = "lost": "The connection was reset, or closed before a response head.",
        Truncated = "truncated": "The connection was closed inside a body of known framing.",
        TlsInterrupted = "tls_interrupted": "The connection was closed or reset in the handshake.",
        TlsCertificate = "tls_certificate": "The certificate was not accepted.",
        Tls = "tls": "The handshake failed for another reason.",
        Tunnel = "tunnel": "The proxy refused CONNECT, and the transport cannot tell with which status.",
        NotHttp = "not_http": "The reply could not be parsed as HTTP.",
        Other = "other": "Anything else.",
    }
}

impl Fault {
    pub(crate) fn cause(self, at_proxy: bool) -> Cause {
        match self {
            // A proxy name that does not resolve is curl's exit 5, outside the retry boundary.
            Self::Dns if at_proxy => Cause::TransportFailed,
            Self::Dns => Cause::DnsFailure,
            Self::Refused | Self::Unreachable | Self::Prohibited => Cause::ConnectFailed,
            Self::Timeout => Cause::Timeout,
            Self::Lost => Cause::ConnectionLost,
            Self::Truncated => Cause::ResponseTruncated,
            Self::TlsInterrupted => Cause::TlsInterrupted,
            Self::TlsCertificate => Cause::TlsCertificate,
            Self::Tls => Cause::TlsFailed,
            Self::Tunnel => Cause::ProxyFailed,
            Self::NotHttp => Cause::NotHttp,
            Self::Other => Cause::TransportFailed,
        }
    }

    /// Whether the proxy failed: in a tunnel's opening or, on a proxied route, before any socket was open.
    pub(crate) fn is_at_proxy(self, in_tunnel: bool, proxied: bool) -> bool {
        in_tunnel || (proxied && self.before_connection())
    }

    /// Whether no socket was opened.
    pub fn before_connection(self) -> bool {
        matches!(
            self,
            Self::Dns | Self::Refused | Self::Unreachable | Self::Prohibited
        )
    }
}
