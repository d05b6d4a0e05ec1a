//! The probe state machine. Every time is in milliseconds since the run began.

use serde::Serialize;

use crate::{
    Ask, Attempt, Cause, Class, Decision, FIRST_FOLDED, Fault, Head, Hop, Policy, Progress, Report,
    Target, Verdict, Warning,
    reply::{Finding, Reader},
};

/// What the driver does next.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "do", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[cfg_attr(feature = "codegen", derive(ts_rs::TS))]
pub enum Step {
    /// Send the request, and report what comes of it.
    Send {
        /// When to give up and poll again.
        until_ms: u64,
    },
    /// Go on reading the response.
    Read {
        /// When to give up and poll again.
        until_ms: u64,
    },
    /// Do nothing for a while.
    Sleep {
        /// When to poll again.
        until_ms: u64,
    },
    /// The run is over.
    Finished {
        /// Its result.
        report: Box<Report>,
    },
}

#[derive(Clone)]
enum Phase {
    Due {
        at: u64,
    },
    Open {
        since: u64,
        limit: u64,
        reader: Option<Box<Reader>>,
    },
    Over {
        at: u64,
        verdict: Verdict,
    },
}

/// One run against one endpoint. Events that come when no attempt is open are ignored.
#[derive(Clone)]
pub struct Probe {
    name: Option<String>,
    ask: Ask,
    policy: Policy,
    seed: u32,
    proxied: bool,
    phase: Phase,
    timeout_ms: u64,
    made: u32,
    attempts: Vec<Attempt>,
    /// What the report will tell of: the last attempt that the deadline did not cut short.
    standing: Finding,
    warnings: Vec<Warning>,
    untaken: Option<Progress>,
}

impl Probe {
    /// A run against `target`, whose jitter follows from `seed`.
    pub fn new(target: &Target, seed: u32) -> Self {
        let probe = Self::from_parts(
            target.ask.clone(),
            target.policy.clone(),
            target.route.proxy.is_some(),
            seed,
        );
        Self {
            name: target.name.clone(),
            ..probe
        }
    }

    pub(crate) fn from_parts(ask: Ask, policy: Policy, proxied: bool, seed: u32) -> Self {
        Self {
            timeout_ms: policy.attempt_timeout_ms,
            name: None,
            ask,
            policy,
            seed,
            proxied,
            phase: Phase::Due { at: 0 },
            made: 0,
            attempts: Vec::new(),
            standing: Finding::default(),
            warnings: Vec::new(),
            untaken: None,
        }
    }

    /// Says what to do at `now`. An open attempt whose time has run out is judged first.
    pub fn poll(&mut self, now: u64) -> Step {
        if self.read_until().is_some_and(|until| now >= until) {
            self.handle_fault(now, Fault::Timeout, false);
        }
        if let Some(until_ms) = self.read_until() {
            return Step::Read { until_ms };
        }
        match self.phase {
            Phase::Due { at } if now < at => Step::Sleep { until_ms: at },
            // The first attempt is always made, so that every report has a cause.
            Phase::Due { .. } if now < self.policy.deadline_ms || self.made == 0 => {
                let limit = now
                    .saturating_add(self.timeout_ms)
                    .min(self.policy.deadline_ms);
                self.phase = Phase::Open {
                    since: now,
                    limit,
                    reader: None,
                };
                Step::Send { until_ms: limit }
            }
            Phase::Over { .. } => Step::Finished {
                report: Box::new(self.report(now)),
            },
            _ => {
                self.phase = Phase::Over {
                    at: now,
                    verdict: Verdict::NotReady,
                };
                self.poll(now)
            }
        }
    }

    /// The JSON body to send for the open attempt.
    pub fn request_body(&self) -> String {
        self.ask.body()
    }

    /// How long the open attempt may still read, or `None` once it is judged.
    pub fn read_until(&self) -> Option<u64> {
        let Phase::Open { limit, reader, .. } = &self.phase else {
            return None;
        };
        Some(
            reader
                .as_ref()
                .and_then(|reader| reader.patience())
                .map_or(*limit, |until| until.min(*limit)),
        )
    }

    /// The response's head has come.
    pub fn handle_head(&mut self, now: u64, head: Head) {
        if let Phase::Open {
            reader: reader @ None,
            ..
        } = &mut self.phase
        {
            *reader = Some(Box::new(Reader::new(head, now)));
        }
    }

    /// More of the body has come.
    pub fn handle_body(&mut self, now: u64, bytes: &[u8]) {
        let Phase::Open {
            limit,
            reader: Some(reader),
            ..
        } = &mut self.phase
        else {
            return;
        };
        if let Some(finding) = reader.push(&self.ask, bytes, now) {
            self.settle(now, finding);
        } else if now >= *limit {
            // A server that never pauses must not keep the driver from its timer.
            self.handle_fault(now, Fault::Timeout, false);
        }
    }

    /// The body has ended cleanly.
    pub fn handle_end(&mut self, now: u64) {
        self.close(now, None, false);
    }

    /// The transport has failed; `at_proxy` if that was on the way to the proxy or in opening its tunnel.
    pub fn handle_fault(&mut self, now: u64, fault: Fault, at_proxy: bool) {
        self.close(now, Some(fault), fault.is_at_proxy(at_proxy, self.proxied));
    }

    /// The attempt that ended since the last call, if one did.
    pub fn take_progress(&mut self) -> Option<Progress> {
        self.untaken.take()
    }

    /// The run's report. Before the run is over, it tells what is known and is marked as interrupted.
    pub fn report(&self, now: u64) -> Report {
        let (elapsed_ms, verdict, interrupted) = match self.phase {
            Phase::Over { at, verdict } => (at, verdict, false),
            _ => (now, Verdict::NotReady, true),
        };
        let last = &self.standing;
        let report = Report {
            name: self.name.clone(),
            elapsed_ms,
            attempts: self.attempts.clone(),
            hop: last.at_proxy.then_some(Hop::Proxy),
            pong: last.pong,
            warnings: self.warnings.clone(),
            interrupted,
            ..Report::new(verdict, last.cause)
        };
        report.hinted()
    }

    /// Adds a warning to the report.
    pub fn warn(&mut self, warning: Warning) {
        self.warnings.push(warning);
    }

    fn close(&mut self, now: u64, fault: Option<Fault>, at_proxy: bool) {
        let finding = match &mut self.phase {
            Phase::Open {
                reader: Some(reader),
                ..
            } => reader.finish(&self.ask, fault, now),
            Phase::Open { .. } => Finding::of_fault(fault.unwrap_or(Fault::Lost), at_proxy),
            _ => return,
        };
        self.settle(now, finding);
    }

    /// Closes the open attempt with `finding`, and decides what follows.
    pub(crate) fn settle(&mut self, now: u64, finding: Finding) {
        let Phase::Open { since, limit, .. } = self.phase else {
            return;
        };
        self.made = self.made.saturating_add(1);
        let timed_out = finding.cause == Some(Cause::Timeout);
        let cut_short = timed_out && now >= limit && limit < since.saturating_add(self.timeout_ms);
        if !cut_short || self.made == 1 {
            self.standing = finding;
        }
        if finding.model_differs {
            self.warn(Warning::ModelDiffers);
        }
        if timed_out {
            self.timeout_ms = self.policy.raised(self.timeout_ms);
        }

        let (decision, wait_ms) = self.decide(now, &finding);
        self.phase = match decision.verdict() {
            Some(verdict) => Phase::Over { at: now, verdict },
            None => Phase::Due { at: now + wait_ms },
        };
        self.record(Attempt {
            cause: finding.cause,
            http_status: finding.status,
            response_bytes: finding.bytes,
            duration_ms: now.saturating_sub(since),
            wait_ms,
            decision: Some(decision),
            hop: finding.at_proxy.then_some(Hop::Proxy),
            retry_after_ms: finding.server_delay_ms,
            first_token_ms: finding.first_token_at.map(|at| at.saturating_sub(since)),
            count: None,
        });
    }

    fn decide(&mut self, now: u64, finding: &Finding) -> (Decision, u64) {
        let Some(cause) = finding.cause else {
            return (Decision::Ready, 0);
        };
        let (next, wait_ms) = match cause.class() {
            Class::Permanent | Class::NotRun => return (Decision::Permanent, 0),
            Class::Adjustable => match self.ask.adjust(cause) {
                Some(adjustment) => (adjustment, 0),
                None => return (Decision::NoAdjustmentLeft, 0),
            },
            _ if !self.policy.retries(cause) => return (Decision::NotRetried, 0),
            Class::TransientWait if finding.declined => return (Decision::ServerDeclined, 0),
            _ if cause == Cause::RateLimited && finding.server_delay_ms.is_none() => {
                return (Decision::NoServerDelay, 0);
            }
            Class::Transient | Class::TransientWait => {
                let own = self.policy.delay(
                    self.made,
                    now,
                    finding.refused,
                    chance(self.seed, self.made),
                );
                match finding.server_delay_ms {
                    Some(asked) if asked > own => (Decision::RetryAfterServerDelay, asked),
                    _ => (Decision::Retry, own),
                }
            }
        };
        if self.policy.attempts.is_some_and(|most| self.made >= most) {
            (Decision::AttemptsSpent, 0)
        } else if now.saturating_add(wait_ms) < self.policy.deadline_ms {
            (next, wait_ms)
        } else if next == Decision::RetryAfterServerDelay {
            (Decision::ServerDelayPastDeadline, 0)
        } else {
            (Decision::DeadlineReached, 0)
        }
    }

    fn record(&mut self, attempt: Attempt) {
        self.untaken = Some(Progress {
            number: self.made,
            attempt,
        });
        match self.attempts.last_mut() {
            Some(last) if self.made > FIRST_FOLDED && last.cause == attempt.cause => {
                *last = Attempt {
                    count: Some(last.count.unwrap_or(1).saturating_add(1)),
                    duration_ms: last.duration_ms + attempt.duration_ms,
                    wait_ms: last.wait_ms + attempt.wait_ms,
                    ..attempt
                };
            }
            _ => self.attempts.push(attempt),
        }
    }
}

/// A number in `0..1` that depends only on its arguments, so that every target sleeps alike.
fn chance(seed: u32, attempt: u32) -> f64 {
    const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;
    let stir = |bits: u64| (bits ^ (bits >> 29)).wrapping_mul(GOLDEN_RATIO);
    let bits = stir(stir(stir((u64::from(seed) << 32) + u64::from(attempt))));
    (bits >> 32) as f64 / (1u64 << 32) as f64
}
