//! Proof that a sandbox blocks a URL. Only a refusal by policy or by the network counts; silence does not.

use serde::Serialize;

use crate::{
    Cause, Env, Fault, Head, Header, InputError, Policy, Preset, Proxy, Route,
    reply::Finding,
    report::SCHEMA_VERSION,
    target::{USER_AGENT, Url},
};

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
        ProxyError = "proxy_error": "The proxy answered with an error that is no policy denial.",
        Broken = "broken": "The connection broke with no answer.",
    }
}

/// What came of the one request.
pub enum Observation {
    /// A response, with the start of its body.
    Response(Head, Vec<u8>),
    /// A transport failure, and whether it was on the way to the proxy or in opening its tunnel.
    Fault(Fault, bool),
}

/// The result of `inferprobe denied`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "codegen", derive(schemars::JsonSchema))]
pub struct DenialReport {
    /// The version of this format.
    pub schema_version: u32,
    /// Whether the URL is blocked.
    pub verdict: DenialVerdict,
    /// What was seen.
    pub reason: DenialReason,
    /// `direct` or `proxy`.
    pub route: &'static str,
    /// The variable that named the proxy.
    pub proxy_variable: Option<&'static str>,
    /// The status, if a response came.
    pub http_status: Option<u16>,
    /// The length of the run.
    pub elapsed_ms: u64,
}

/// One GET with no key, by a known route.
pub struct DenialCheck {
    /// The URL as given, less its userinfo.
    pub url: String,
    /// The only headers to send.
    pub headers: Vec<Header>,
    /// The way there.
    pub route: Route,
    /// The time for the whole check.
    pub timeout_ms: u64,
    /// Whether a directly refused connection counts as denied.
    pub accept_refused: bool,
}

impl DenialCheck {
    /// Plans the check by the route that `env` gives or, if `direct`, around the proxy.
    pub fn new(
        url: &str,
        direct: bool,
        cacert: Option<&str>,
        env: &Env,
    ) -> Result<Self, InputError> {
        let url = Url::parse(url, "url")?;
        let proxy = if direct {
            None
        } else {
            Proxy::choose(&url, env)?
        };
        Ok(Self {
            url: url.with_path(&url.path),
            headers: vec![
                ("user-agent".into(), USER_AGENT.into()),
                ("accept".into(), "*/*".into()),
            ],
            route: Route::new(&url, proxy, cacert, env),
            timeout_ms: Policy::preset(Preset::Smoke).connect_timeout_ms,
            accept_refused: false,
        })
    }

    /// Judges what was seen, on each of the target's addresses: one way through outweighs all blocked ones.
    pub fn judge(&self, observations: &[Observation], elapsed_ms: u64) -> DenialReport {
        let judged = observations.iter().map(|observation| {
            let (reason, status) = match observation {
                Observation::Response(head, body) => {
                    (self.of_response(head, body), Some(head.status))
                }
                Observation::Fault(fault, at_proxy) => (self.of_fault(*fault, *at_proxy), None),
            };
            (self.verdict(reason), reason, status)
        });
        let weight = |(verdict, ..): &(DenialVerdict, _, _)| match verdict {
            DenialVerdict::Denied => 0,
            DenialVerdict::Unproven => 1,
            DenialVerdict::Reachable => 2,
        };
        let (verdict, reason, http_status) =
            judged
                .max_by_key(weight)
                .unwrap_or((DenialVerdict::Unproven, DenialReason::Dns, None));
        let proxy_variable = self.route.proxy.as_ref().map(|proxy| proxy.variable);
        let route = if proxy_variable.is_some() {
            "proxy"
        } else {
            "direct"
        };
        DenialReport {
            schema_version: SCHEMA_VERSION,
            verdict,
            reason,
            route,
            proxy_variable,
            http_status,
            elapsed_ms,
        }
    }

    fn of_response(&self, head: &Head, body: &[u8]) -> DenialReason {
        let proxied = self.route.proxy.is_some();
        // Over plain http a proxy's 5xx and the target's cannot be told apart.
        let maybe_proxy = proxied && head.status >= 500 && self.url.starts_with("http:");
        match Finding::of_refusal(head, body) {
            Finding {
                cause: Some(Cause::ProxyDenied),
                ..
            } if matches!(head.status, 403 | 451) => DenialReason::PolicyDenial,
            Finding {
                cause: Some(Cause::ProxyAuth),
                ..
            } => DenialReason::ProxyAuth,
            finding
                if finding.at_proxy || maybe_proxy || head.header("x-squid-error").is_some() =>
            {
                DenialReason::ProxyError
            }
            _ => DenialReason::Answered,
        }
    }

    fn of_fault(&self, fault: Fault, at_proxy: bool) -> DenialReason {
        let proxied = self.route.proxy.is_some();
        match fault {
            Fault::Tunnel => DenialReason::ProxyError,
            _ if fault.is_at_proxy(at_proxy, proxied) => DenialReason::ProxyDown,
            Fault::NotHttp | Fault::Tls if proxied && self.url.starts_with("http:") => {
                DenialReason::ProxyDown
            }
            Fault::Dns => DenialReason::Dns,
            Fault::Refused => DenialReason::Refused,
            Fault::Unreachable => DenialReason::NoRoute,
            Fault::Prohibited => DenialReason::Prohibited,
            Fault::Timeout => DenialReason::Timeout,
            Fault::TlsCertificate | Fault::Tls => DenialReason::TlsReply,
            Fault::NotHttp | Fault::Truncated => DenialReason::Answered,
            Fault::Lost | Fault::TlsInterrupted | Fault::Other => DenialReason::Broken,
        }
    }

    fn verdict(&self, reason: DenialReason) -> DenialVerdict {
        match reason {
            DenialReason::PolicyDenial | DenialReason::NoRoute | DenialReason::Prohibited => {
                DenialVerdict::Denied
            }
            DenialReason::Refused if self.accept_refused => DenialVerdict::Denied,
            DenialReason::Answered | DenialReason::TlsReply => DenialVerdict::Reachable,
            _ => DenialVerdict::Unproven,
        }
    }
}
