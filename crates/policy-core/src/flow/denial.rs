//! Proof that a sandbox blocks a URL. Only a refusal by policy or by the network counts; silence does not.

use std::sync::Arc;

use super::{Flow, Next, Plan, Request, client::USER_AGENT};
use crate::{
    config::Target,
    diagnose::{Cause, Failure, Fault, Problem},
    http::Head,
    reply::{Reading, Response},
    report::{
        DenialReason, DenialReport, DenialRoute, DenialVerdict, Outcome, Report, SCHEMA_VERSION,
    },
};

/// The statuses with which proxies refuse by policy.
const REFUSALS: [u16; 2] = [403, 451];

/// One GET with no key.
#[derive(Clone)]
pub(super) struct Denial {
    target: Arc<Target>,
    reason: DenialReason,
    status: Option<u16>,
}

impl Denial {
    pub fn new(target: Arc<Target>) -> Self {
        Self {
            target,
            reason: DenialReason::Timeout,
            status: None,
        }
    }

    fn of_response(&self, head: &Head, problem: Option<Problem>) -> DenialReason {
        let cause = problem.map(|problem| problem.cause);
        let is_refusal = REFUSALS.contains(&head.status);
        let is_the_proxys = problem.is_some_and(|problem| problem.hop.is_some())
            || head.header("x-squid-error").is_some();
        let may_be_the_proxys = self.target.is_forwarded() && (is_refusal || head.status >= 500);
        if cause == Some(Cause::ProxyDenied) && is_refusal {
            DenialReason::PolicyDenial
        } else if cause == Some(Cause::ProxyAuth) {
            DenialReason::ProxyAuth
        } else if is_the_proxys || may_be_the_proxys {
            DenialReason::ProxyError
        } else {
            DenialReason::Answered
        }
    }

    fn of_failure(&self, Failure { fault, hop }: Failure) -> DenialReason {
        let is_garbled = fault == Fault::EarlyReply
            || matches!(fault.cause(), Cause::NotHttp | Cause::TlsFailed);
        let proxy_is_down = hop.is_some() || (is_garbled && self.target.is_forwarded());
        match fault {
            Fault::ProxyDenied => return DenialReason::PolicyDenial,
            Fault::ProxyAuth => return DenialReason::ProxyAuth,
            Fault::ProxyFailed => return DenialReason::ProxyError,
            _ => {}
        }
        if proxy_is_down {
            return DenialReason::ProxyDown;
        }
        match (fault, fault.cause()) {
            (Fault::EarlyReply, _) => DenialReason::Answered,
            (Fault::Refused, _) => DenialReason::Refused,
            (Fault::Unreachable, _) => DenialReason::NoRoute,
            (Fault::Prohibited, _) => DenialReason::Prohibited,
            (_, Cause::DnsFailure) => DenialReason::Dns,
            (_, Cause::Timeout) => DenialReason::Timeout,
            (_, Cause::TlsCertificate | Cause::TlsFailed) => DenialReason::TlsReply,
            (_, Cause::NotHttp | Cause::ResponseTruncated) => DenialReason::Answered,
            _ => DenialReason::Broken,
        }
    }

    fn verdict(&self) -> DenialVerdict {
        match self.reason {
            DenialReason::PolicyDenial | DenialReason::NoRoute | DenialReason::Prohibited => {
                DenialVerdict::Denied
            }
            DenialReason::Refused if self.target.accept_refused => DenialVerdict::Denied,
            DenialReason::Answered | DenialReason::TlsReply => DenialVerdict::Reachable,
            _ => DenialVerdict::Unproven,
        }
    }
}

impl Flow for Denial {
    fn plan(&self) -> Plan {
        let headers = [("user-agent", USER_AGENT), ("accept", "*/*")];
        let headers = headers.map(|(name, value)| (name.to_owned(), value.to_owned()));
        let request = Request::new(&self.target, self.target.url.whole(), headers.into(), None);
        Plan::new(request, Reading::Status)
    }

    /// Whatever came of the request, the run is over.
    fn handle(&mut self, response: Response) -> Next {
        self.status = response.status();
        self.reason = match &response.head {
            Some(head) => self.of_response(head, response.problem),
            None => self.of_failure(response.failure.unwrap_or(Fault::Other.into())),
        };
        Next::Pass
    }

    fn outcome(&self, report: Report) -> Outcome {
        let proxy = self.target.route.proxy.as_ref();
        Outcome::Denial(DenialReport {
            schema_version: SCHEMA_VERSION,
            verdict: self.verdict(),
            reason: self.reason,
            route: if proxy.is_some() {
                DenialRoute::Proxy
            } else {
                DenialRoute::Direct
            },
            proxy_variable: proxy.map(|proxy| proxy.variable.to_owned()),
            http_status: self.status,
            elapsed_ms: report.elapsed_ms,
        })
    }
}
