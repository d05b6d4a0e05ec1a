//! The agent check of one API, with a report of its own.

use crate::{
    diagnose::Problem,
    flow::{Flow, Next, Tally, probe::Probe, report_of},
    policy::{Decision, Verdict},
    reply::Response,
    report::{Attempt, AttemptLog, Report, StepName},
};

#[derive(Clone, Copy)]
pub(super) enum Standing {
    Open,
    Ready,
    Failed(Problem),
}

#[derive(Clone)]
pub(super) struct Trial {
    pub probe: Probe,
    pub standing: Standing,
    /// The model has answered, whatever its answer was worth.
    pub was_answered: bool,
    /// The policy has slept for this API once already.
    pub was_awaited: bool,
    log: AttemptLog,
    tally: Tally,
}

impl Trial {
    pub fn new(probe: Probe) -> Self {
        Self {
            probe,
            standing: Standing::Open,
            was_answered: false,
            was_awaited: false,
            log: AttemptLog::default(),
            tally: Tally::default(),
        }
    }

    /// Like a probe's, except that a request which a change may mend is sent again at once.
    pub fn handle(&mut self, response: Response) -> Next {
        self.tally.add(&response);
        self.was_answered |= response.turn.is_some();
        let step = self.probe.current_step();
        let next = self.probe.handle(response);
        match next {
            Next::Request => {}
            Next::Pass => self.close(None, Some(Decision::Ready), step),
            Next::Fail(problem) => {
                let adjustment = self.probe.adjust(problem.cause);
                self.close(Some(problem), adjustment, step);
                if adjustment.is_some() {
                    return Next::Request;
                }
            }
        }
        next
    }

    fn close(&mut self, problem: Option<Problem>, decision: Option<Decision>, step: StepName) {
        self.standing = problem.map_or(Standing::Ready, Standing::Failed);
        let entry = std::mem::take(&mut self.tally).entry(problem);
        let step = Some(step.max(self.probe.current_step()));
        self.log.record(Attempt {
            decision,
            step,
            ..entry
        });
    }

    pub fn is_at_context(&self) -> bool {
        self.probe.current_step() == StepName::Context
    }

    pub fn problem(&self) -> Option<Problem> {
        match self.standing {
            Standing::Failed(problem) => Some(problem),
            Standing::Open | Standing::Ready => None,
        }
    }

    /// Its report, if it has come to an end. `context` is what failed in the one context check.
    pub fn report(&self, context: Option<Problem>) -> Option<Report> {
        let problem = match self.standing {
            Standing::Open => return None,
            Standing::Ready => context,
            Standing::Failed(problem) => Some(problem),
        };
        let verdict = match problem {
            None => Verdict::Ready,
            Some(problem) if problem.cause.class().may_heal() => Verdict::NotReady,
            Some(_) => Verdict::Failed,
        };
        let mut report = report_of(&self.probe.client.target, verdict, problem);
        report.attempts = self.log.entries.clone();
        report.elapsed_ms = report
            .attempts
            .iter()
            .map(|attempt| attempt.duration_ms)
            .sum();
        self.probe.add_to(&mut report);
        Some(report)
    }
}
