//! From responses to an attempt's entry, and from a problem to a report.

use crate::{
    config::Target,
    diagnose::{Cause, Detail, Notice, Problem},
    policy::{Preset, Verdict},
    reply::Response,
    report::{Attempt, Report},
};

/// The requests of one attempt, added up.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tally {
    pub requests: u32,
    bytes: u32,
    duration_ms: u64,
    first_token_ms: Option<u64>,
    /// The status of the last response that had no problem.
    good_status: Option<u16>,
}

impl Tally {
    pub fn add(&mut self, response: &Response) {
        self.requests += 1;
        self.bytes = self.bytes.saturating_add(response.bytes);
        self.duration_ms += response.duration_ms;
        self.first_token_ms = self.first_token_ms.or(response.first_token_ms);
        if response.problem.is_none() {
            self.good_status = response.status();
        }
    }

    /// The attempt's entry, but for what the policy makes of it.
    pub fn entry(&self, problem: Option<Problem>) -> Attempt {
        Attempt {
            cause: problem.map(|problem| problem.cause),
            reason: problem.and_then(|problem| problem.reason),
            http_status: problem.map_or(self.good_status, |problem| problem.status),
            response_bytes: self.bytes,
            duration_ms: self.duration_ms,
            requests: (self.requests != 1).then_some(self.requests),
            hop: problem.and_then(|problem| problem.hop),
            retry_after_ms: problem.and_then(|problem| problem.server_delay_ms),
            first_token_ms: self.first_token_ms,
            ..Attempt::default()
        }
    }
}

/// A report with the problem, and with the facts about the key and the proxy that its hint may need.
pub(crate) fn report_of(target: &Target, verdict: Verdict, problem: Option<Problem>) -> Report {
    let Some(mut problem) = problem else {
        return Report::new(verdict, None);
    };
    // No attempt was left for the other header, so all that is known is that the key was refused.
    if problem.cause == Cause::AuthHeaderRejected {
        problem = problem.becomes(Cause::AuthFailed, Detail::KeyRefused);
    }
    let proxy = target.route.proxy.as_ref();
    let mut report = Report {
        reason: problem.reason,
        hop: problem.hop,
        context_tokens: problem.context_tokens,
        key_source: target.credentials.key_source(),
        key_variable: target.credentials.key.variable.clone(),
        proxy_variable: proxy.map(|proxy| proxy.variable.to_owned()),
        waited: target.policy.preset == Preset::Wait,
        ..Report::new(verdict, Some(problem.cause))
    };
    if proxy.is_some() && target.url.is_loopback() {
        report.warn([Notice::LoopbackViaProxy.into()]);
    }
    report
}
