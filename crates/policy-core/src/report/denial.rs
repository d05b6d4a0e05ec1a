//! The report of `denied`.

use serde::{Deserialize, Serialize};

names! {
    /// Whether a URL is blocked.
    DenialVerdict {
        Denied = "denied": "The sandbox blocks the URL.",
        Reachable = "reachable": "The target answered.",
        Unproven = "unproven": "Nothing shows whether the sandbox blocks the URL.",
    }
}

impl DenialVerdict {
    /// The exit code of the command-line tool.
    pub fn exit_code(self) -> u8 {
        match self {
            Self::Denied => 0,
            Self::Reachable => 1,
            Self::Unproven => 3,
        }
    }
}

names! {
    /// What was seen.
    DenialReason {
        PolicyDenial = "policy_denial": "The proxy refused the request by its policy.",
        NoRoute = "no_route": "There is no route to the target.",
        Prohibited = "prohibited": "This machine forbids the connection.",
        Refused = "refused": "The connection was refused: a firewall's reject and a closed port look alike.",
        Answered = "answered": "An answer came from the target.",
        TlsReply = "tls_reply": "A TLS reply came from the target, or from a proxy that intercepts for it.",
        Timeout = "timeout": "Nothing came in time: a firewall's drop and a slow target look alike.",
        Dns = "dns_failure": "The name did not resolve, which blocks no address.",
        ProxyDown = "proxy_down": "The proxy could not be asked.",
        ProxyAuth = "proxy_auth": "The proxy wants credentials, so its policy was not asked.",
        ProxyError = "proxy_error": "An error came that may be the proxy's own, and that is no known policy denial.",
        Broken = "broken": "The connection broke with no answer.",
    }
}

names! {
    /// The way that a request took.
    DenialRoute {
        Direct = "direct": "Straight to the target.",
        Proxy = "proxy": "Through a proxy.",
    }
}

/// The result of `inferprobe denied`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "codegen", derive(schemars::JsonSchema, ts_rs::TS))]
pub struct DenialReport {
    /// The version of this format.
    pub schema_version: u32,
    /// Whether the URL is blocked.
    pub verdict: DenialVerdict,
    /// What was seen.
    pub reason: DenialReason,
    /// The way that the request took.
    pub route: DenialRoute,
    /// The variable that named the proxy.
    pub proxy_variable: Option<String>,
    /// The status, if a response came.
    pub http_status: Option<u16>,
    /// The length of the run.
    pub elapsed_ms: u64,
}
