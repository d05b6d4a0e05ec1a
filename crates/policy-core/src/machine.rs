//! The state machine: attempts and time. Every time is in milliseconds since the run began.

use std::sync::Arc;

use serde::Serialize;

use crate::{
    config::{Target, Task},
    diagnose::{Cause, Failure, Fault, Problem, Warning},
    flow::{self, Flow, Next, Request, Tally, report_of},
    http::Head,
    policy::{Decision, Jitter, Moment, Ruling, Verdict},
    reply::{Reader, Reading, Response},
    report::{Attempt, AttemptLog, Outcome, Progress, StepName},
};

/// The most that a look at metadata may take; it also gets no more than a quarter of the time left.
const GLANCE_MS: u64 = 5000;

/// What the driver does next.
#[derive(Clone, PartialEq, Serialize)]
#[serde(tag = "do", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[cfg_attr(feature = "codegen", derive(ts_rs::TS))]
pub enum Step {
    /// Send the request on a new connection, and report what comes of it.
    Send {
        /// What to send, and by which way.
        #[serde(flatten)]
        request: Request,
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
        report: Outcome,
    },
}

#[derive(Clone)]
enum Phase {
    /// The next attempt may start at this time.
    Due {
        at: u64,
    },
    Open(Box<OpenAttempt>),
    Over {
        at: u64,
        verdict: Verdict,
    },
}

#[derive(Clone)]
struct OpenAttempt {
    since: u64,
    limit: u64,
    /// The deadline has brought `limit` forward.
    is_clipped: bool,
    tally: Tally,
    step: Option<StepName>,
    /// `None` between two requests.
    exchange: Option<Exchange>,
}

#[derive(Clone, Copy)]
struct RetriedAttempt {
    tally: Tally,
    duration_ms: u64,
    /// The time that it was given.
    timeout_ms: u64,
}

/// One request that is on its way.
#[derive(Clone)]
struct Exchange {
    since: u64,
    limit: u64,
    reading: Reading,
    /// `None` until the head has come.
    reader: Option<Reader>,
}

/// One run against one endpoint. Events that come when no request is open are ignored.
#[derive(Clone)]
pub struct Machine {
    target: Arc<Target>,
    flow: Box<dyn Flow>,
    jitter: Jitter,
    phase: Phase,
    attempt_timeout_ms: u64,
    log: AttemptLog,
    /// What the report will tell of: the problem of the last attempt that the deadline did not cut short.
    problem: Option<Problem>,
    /// How many attempts in a row have had that problem's reason.
    streak: u32,
    warnings: Vec<Warning>,
    progress: Option<Progress>,
    /// The last attempt, if the same request is to follow it.
    retried: Option<RetriedAttempt>,
}

impl Machine {
    /// A run of the target's task, whose jitter follows from `seed`.
    pub fn new(target: &Target, seed: u32) -> Self {
        let target = Arc::new(target.clone());
        Self {
            flow: flow::start(target.clone(), seed),
            attempt_timeout_ms: target.policy.attempt_timeout_ms,
            target,
            jitter: Jitter::Seeded(seed),
            phase: Phase::Due { at: 0 },
            log: AttemptLog::default(),
            problem: None,
            streak: 0,
            warnings: Vec::new(),
            progress: None,
            retried: None,
        }
    }

    /// Says what to do at `now`. An open request whose time has run out is judged first.
    pub fn poll(&mut self, now: u64) -> Step {
        if self.read_until().is_some_and(|until| now >= until) {
            self.handle_fault(now, Fault::Timeout.into());
        }
        if let Some(until_ms) = self.read_until() {
            return Step::Read { until_ms };
        }
        match self.phase {
            Phase::Over { .. } => Step::Finished {
                report: self.outcome(now),
            },
            Phase::Due { at } if now < at => Step::Sleep { until_ms: at },
            Phase::Due { .. } => self.begin_attempt(now),
            Phase::Open(_) => self.send(now),
        }
    }

    /// The request that is open, or else the next.
    pub fn request(&self) -> Request {
        self.flow.plan().request
    }

    /// How long the open request may still read, or `None` once it is judged.
    pub fn read_until(&self) -> Option<u64> {
        let Phase::Open(attempt) = &self.phase else {
            return None;
        };
        let exchange = attempt.exchange.as_ref()?;
        let patience = exchange.reader.as_ref().and_then(Reader::patience);
        Some(patience.map_or(exchange.limit, |ms| exchange.limit.min(exchange.since + ms)))
    }

    /// The response's head has come.
    pub fn handle_head(&mut self, now: u64, head: Head) {
        if let Some(exchange) = self.exchange()
            && exchange.reader.is_none()
        {
            let elapsed = now.saturating_sub(exchange.since);
            exchange.reader = Some(Reader::new(exchange.reading.clone(), head, elapsed));
            // The head alone may be all that is wanted.
            self.handle_body(now, &[]);
        }
    }

    /// More of the body has come.
    pub fn handle_body(&mut self, now: u64, bytes: &[u8]) {
        let Some(Exchange {
            since,
            limit,
            reader: Some(reader),
            ..
        }) = self.exchange()
        else {
            return;
        };
        let is_late = now >= *limit;
        if let Some(response) = reader.push(bytes, now.saturating_sub(*since)) {
            self.handle_response(now, response);
        } else if is_late {
            // A server that never pauses must not keep the driver from its timer.
            self.handle_fault(now, Fault::Timeout.into());
        }
    }

    /// The body has ended cleanly.
    pub fn handle_end(&mut self, now: u64) {
        self.close(now, None);
    }

    /// The transport has failed.
    pub fn handle_fault(&mut self, now: u64, failure: Failure) {
        // With a proxy in the way, the only socket that is ever opened is the proxy's.
        let is_the_proxys = self.target.route.proxy.is_some() && failure.fault.before_connection();
        self.close(
            now,
            Some(if is_the_proxys {
                Failure::at_proxy(failure.fault)
            } else {
                failure
            }),
        );
    }

    /// The attempt that ended since the last call, if one did.
    pub fn take_progress(&mut self) -> Option<Progress> {
        self.progress.take()
    }

    /// Adds a warning to the report.
    pub fn warn(&mut self, warning: Warning) {
        self.warnings.push(warning);
    }

    /// The run's result. Before the run is over, it tells what is known and is marked as interrupted.
    pub fn outcome(&self, now: u64) -> Outcome {
        let (elapsed_ms, verdict) = match self.phase {
            Phase::Over { at, verdict } => (at, verdict),
            Phase::Due { .. } | Phase::Open(_) => (now, Verdict::NotReady),
        };
        let mut report = report_of(&self.target, verdict, self.problem);
        report.name = self.target.name.clone();
        report.elapsed_ms = elapsed_ms;
        report.attempts = self.log.entries.clone();
        report.interrupted = !matches!(self.phase, Phase::Over { .. });
        report.warn(self.warnings.iter().copied());
        let mut outcome = self.flow.outcome(report);
        if let Outcome::Report(report) = &mut outcome {
            report.advise(self.target.audience);
        }
        outcome
    }

    fn exchange(&mut self) -> Option<&mut Exchange> {
        let Phase::Open(attempt) = &mut self.phase else {
            return None;
        };
        attempt.exchange.as_mut()
    }

    /// What the open request's response will be read for.
    pub(crate) fn reading(&mut self) -> Option<&Reading> {
        Some(&self.exchange()?.reading)
    }

    pub(crate) fn with_jitter(self, jitter: Jitter) -> Self {
        Self { jitter, ..self }
    }

    /// Ends the attempt that is due at `now` as the last one ended, with no request built or judged, and
    /// says when. The simulator may call it while the same reply goes on, where it saves most of the work.
    /// It gives `None` wherever the same reply might fare otherwise.
    pub(crate) fn repeat_attempt(&mut self, now: u64) -> Option<u64> {
        let last = self.retried?;
        let end = now + last.duration_ms;
        let is_plain = self.target.task == Task::Check && self.flow.step().is_none();
        let has_same_time =
            last.timeout_ms == self.attempt_timeout_ms && end < self.target.policy.deadline_ms;
        if !is_plain || !has_same_time {
            return None;
        }
        self.phase = Phase::Open(Box::new(OpenAttempt {
            since: now,
            limit: now + last.timeout_ms,
            is_clipped: false,
            tally: last.tally,
            step: None,
            exchange: None,
        }));
        self.end_attempt(end, self.problem);
        Some(end)
    }

    fn begin_attempt(&mut self, now: u64) -> Step {
        // The first attempt is always made, so that every report has a cause.
        if now >= self.target.policy.deadline_ms && self.log.made > 0 {
            self.phase = Phase::Over {
                at: now,
                verdict: Verdict::NotReady,
            };
            return self.poll(now);
        }
        self.phase = Phase::Open(Box::new(OpenAttempt {
            since: now,
            limit: now,
            is_clipped: false,
            tally: Tally::default(),
            step: None,
            exchange: None,
        }));
        self.send(now)
    }

    /// Makes the attempt's next request, if there is time for one.
    fn send(&mut self, now: u64) -> Step {
        let Phase::Open(attempt) = &mut self.phase else {
            return self.poll(now);
        };
        let is_first = attempt.tally.requests == 0;
        if is_first || self.flow.times_each_request() {
            let full = now.saturating_add(self.attempt_timeout_ms);
            attempt.limit = full.min(self.target.policy.deadline_ms);
            attempt.is_clipped = attempt.limit < full;
        }
        attempt.step = self.flow.step();
        if !is_first && now >= attempt.limit {
            self.end_attempt(now, self.flow.out_of_time());
            return self.poll(now);
        }
        let plan = self.flow.plan();
        let glance_ms = GLANCE_MS.min(attempt.limit.saturating_sub(now).div_ceil(4));
        let until_ms = if plan.is_glance {
            attempt.limit.min(now + glance_ms)
        } else {
            attempt.limit
        };
        attempt.exchange = Some(Exchange {
            since: now,
            limit: until_ms,
            reading: plan.reading,
            reader: None,
        });
        Step::Send {
            request: plan.request,
            until_ms,
        }
    }

    fn close(&mut self, now: u64, failure: Option<Failure>) {
        let Some(exchange) = self.exchange() else {
            return;
        };
        let response = match &mut exchange.reader {
            Some(reader) => reader.finish(
                failure.map(|failure| failure.fault),
                now.saturating_sub(exchange.since),
            ),
            None => failure.unwrap_or(Fault::Lost.into()).into(),
        };
        self.handle_response(now, response);
    }

    /// Closes the open request with `response`.
    pub(crate) fn handle_response(&mut self, now: u64, mut response: Response) {
        let Phase::Open(attempt) = &mut self.phase else {
            return;
        };
        let Some(exchange) = attempt.exchange.take() else {
            return;
        };
        response.duration_ms = now.saturating_sub(exchange.since);
        attempt.tally.add(&response);
        match self.flow.handle(response) {
            Next::Request => {}
            Next::Pass => self.end_attempt(now, None),
            Next::Fail(problem) => self.end_attempt(now, Some(problem)),
        }
    }

    fn end_attempt(&mut self, now: u64, problem: Option<Problem>) {
        let Phase::Open(attempt) = std::mem::replace(&mut self.phase, Phase::Due { at: now })
        else {
            return;
        };
        let timed_out = problem.is_some_and(|problem| problem.cause == Cause::Timeout);
        if timed_out {
            self.attempt_timeout_ms = self.target.policy.raised(self.attempt_timeout_ms);
        }
        let reason = |problem: Option<Problem>| problem.and_then(|problem| problem.reason);
        self.streak = if reason(problem) == reason(self.problem) {
            self.streak + 1
        } else {
            1
        };
        let was_cut_short = timed_out && attempt.is_clipped && now >= attempt.limit;
        if !was_cut_short || self.log.made == 0 {
            self.problem = problem;
        }

        let ruling = problem.map_or(Decision::Ready.into(), |problem| self.rule(now, problem));
        self.phase = match ruling.decision.verdict() {
            Some(verdict) => Phase::Over { at: now, verdict },
            None => Phase::Due {
                at: now + ruling.wait_ms,
            },
        };
        let entry = Attempt {
            duration_ms: now.saturating_sub(attempt.since),
            wait_ms: ruling.wait_ms,
            decision: Some(ruling.decision),
            // A step may have been settled with no request of its own.
            step: attempt.step.max(self.flow.step()),
            ..attempt.tally.entry(problem)
        };
        self.log.record(entry);
        self.progress = Some(Progress {
            number: self.log.made,
            attempt: entry,
        });
        let is_retried = matches!(
            ruling.decision,
            Decision::Retry | Decision::RetryAfterServerDelay
        );
        self.retried = is_retried.then(|| RetriedAttempt {
            tally: attempt.tally,
            duration_ms: entry.duration_ms,
            timeout_ms: attempt.limit.saturating_sub(attempt.since),
        });
    }

    fn rule(&mut self, now: u64, problem: Problem) -> Ruling {
        let moment = Moment {
            now,
            attempts_made: self.log.made.saturating_add(1),
            streak: self.streak,
            jitter: self.jitter,
        };
        let ruling = self
            .target
            .policy
            .rule(problem, self.flow.adjust(problem.cause), moment);
        // A key that was refused does not come right by waiting.
        if problem.cause == Cause::AuthHeaderRejected && ruling.decision.verdict().is_some() {
            return Decision::Permanent.into();
        }
        ruling
    }
}
