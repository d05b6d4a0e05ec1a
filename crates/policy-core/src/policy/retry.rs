//! Whether a failed attempt is followed by another, and after how long.

use super::{Backoff, MAX_BUDGET_MS, Policy, decision::Decision};
use crate::diagnose::{Cause, Class, Healing, Problem};

/// The sleeps of adaptive backoff while the port refuses, which costs the server nothing.
const REFUSED_DELAY_MS: std::ops::RangeInclusive<u64> = 25..=250;
const ADAPTIVE_MAX_DELAY_MS: u64 = 2000;
/// How often in a row an error that needs a person is seen before the run gives up.
const HOPELESS_STREAK: u32 = 3;

/// Where a run stands when an attempt has failed.
#[derive(Clone, Copy)]
pub(crate) struct Moment {
    pub now: u64,
    pub attempts_made: u32,
    /// How many attempts in a row, this one included, failed for the same reason.
    pub streak: u32,
    pub jitter: Jitter,
}

/// How much the policy's jitter takes off each sleep.
#[derive(Clone, Copy)]
pub(crate) enum Jitter {
    /// A share that follows from this seed.
    Seeded(u32),
    /// All that it may, so that no seed gives a shorter sleep.
    Most,
    /// Nothing, so that no seed gives a longer sleep.
    Least,
}

/// A decision, and the sleep that goes with it.
#[derive(Clone, Copy)]
pub(crate) struct Ruling {
    pub decision: Decision,
    pub wait_ms: u64,
}

impl From<Decision> for Ruling {
    fn from(decision: Decision) -> Self {
        Self {
            decision,
            wait_ms: 0,
        }
    }
}

impl Policy {
    /// What follows `problem`. `adjustment` is the change that was made to the request, if any was left.
    pub(crate) fn rule(
        &self,
        problem: Problem,
        adjustment: Option<Decision>,
        moment: Moment,
    ) -> Ruling {
        if problem.healing() == Healing::NeedsPerson && moment.streak >= HOPELESS_STREAK {
            return Decision::NeedsPerson.into();
        }
        let next = match (adjustment, self.objection(problem)) {
            (Some(adjustment), _) => adjustment.into(),
            (None, Some(objection)) => return objection.into(),
            (None, None) => self.sleep(problem, moment),
        };
        if self
            .attempts
            .is_some_and(|most| moment.attempts_made >= most)
        {
            Decision::AttemptsSpent.into()
        } else if moment.now.saturating_add(next.wait_ms) < self.deadline_ms {
            next
        } else if next.decision == Decision::RetryAfterServerDelay {
            Decision::ServerDelayPastDeadline.into()
        } else {
            Decision::DeadlineReached.into()
        }
    }

    /// Why the same request is not sent again, however much time is left.
    pub(crate) fn objection(&self, problem: Problem) -> Option<Decision> {
        let class = problem.cause.class();
        let awaited = self.retry_absent_model && problem.healing() == Healing::WhileWaiting;
        if !self.retries(problem.cause) && !awaited {
            return Some(match class {
                Class::Permanent | Class::NotRun => Decision::Permanent,
                Class::Adjustable => Decision::NoAdjustmentLeft,
                Class::Transient | Class::TransientWait => Decision::NotRetried,
            });
        }
        if class == Class::TransientWait && problem.retry_declined {
            return Some(Decision::ServerDeclined);
        }
        let is_bare_rate_limit =
            problem.cause == Cause::RateLimited && problem.server_delay_ms.is_none();
        (is_bare_rate_limit && !self.retry_bare_rate_limit).then_some(Decision::NoServerDelay)
    }

    fn sleep(&self, problem: Problem, moment: Moment) -> Ruling {
        let span = if problem.port_refused && self.backoff == Backoff::Adaptive {
            self.span_while_refused(moment.now)
        } else {
            self.span(moment.attempts_made, moment.now)
        };
        let chance = match moment.jitter {
            Jitter::Seeded(seed) => chance(seed, moment.attempts_made),
            Jitter::Most => 1.0,
            Jitter::Least => 0.0,
        };
        let own = self.jittered(span, chance);
        match problem.server_delay_ms.filter(|&asked| asked > own) {
            Some(asked) => Ruling {
                decision: Decision::RetryAfterServerDelay,
                wait_ms: asked,
            },
            None => Ruling {
                decision: Decision::Retry,
                wait_ms: own,
            },
        }
    }

    /// The sleep before jitter, which only shortens it, so that a budget holds for every seed.
    pub(super) fn longest_delay(&self, attempts_made: u32, elapsed_ms: u64) -> u64 {
        self.jittered(self.span(attempts_made, elapsed_ms), 0.0)
    }

    fn span(&self, attempts_made: u32, elapsed_ms: u64) -> Span {
        let wanted = match self.backoff {
            Backoff::Constant => self.delay_ms,
            Backoff::Linear => self.delay_ms.saturating_mul(attempts_made.into()),
            Backoff::Exponential => {
                let sleeps_taken = i32::try_from(attempts_made - 1).unwrap_or(i32::MAX);
                (self.delay_ms as f64 * self.factor.powi(sleeps_taken)).round() as u64
            }
            Backoff::Adaptive => {
                return Span {
                    least: self.delay_ms,
                    wanted: elapsed_ms / 10,
                    most: self
                        .max_delay_ms
                        .unwrap_or(self.delay_ms.max(ADAPTIVE_MAX_DELAY_MS)),
                };
            }
        };
        Span {
            least: 0,
            wanted,
            most: self.max_delay_ms.unwrap_or(MAX_BUDGET_MS),
        }
    }

    fn span_while_refused(&self, elapsed_ms: u64) -> Span {
        let (least, most) = REFUSED_DELAY_MS.into_inner();
        Span {
            least,
            wanted: elapsed_ms / 200,
            most: self.max_delay_ms.map_or(most, |cap| cap.min(most)),
        }
    }

    /// `chance` lies in `0..=1`, and 0 gives the longest sleep.
    fn jittered(&self, span: Span, chance: f64) -> u64 {
        let full = span.wanted.min(span.most);
        let shortened = full - (full as f64 * self.jitter * chance) as u64;
        let sleep = shortened.max(span.least).min(span.most);
        // With no limit on attempts, only the passing of time ends the run.
        if self.attempts.is_none() {
            sleep.max(1)
        } else {
            sleep
        }
    }
}

/// A sleep, and the bounds that hold even after jitter.
struct Span {
    least: u64,
    wanted: u64,
    most: u64,
}

/// A number in `0..1` that depends only on its arguments, so that every back end sleeps alike.
fn chance(seed: u32, attempt: u32) -> f64 {
    const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;
    let stir = |bits: u64| (bits ^ (bits >> 29)).wrapping_mul(GOLDEN_RATIO);
    let bits = stir(stir(stir((u64::from(seed) << 32) + u64::from(attempt))));
    (bits >> 32) as f64 / (1u64 << 32) as f64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{diagnose::Detail, input::read_json, policy::PolicySpec};

    fn decision(policy: &str, problem: Problem, streak: u32) -> Decision {
        let policy = read_json::<PolicySpec>(policy).unwrap().resolve().unwrap();
        let moment = Moment {
            now: 0,
            attempts_made: 1,
            streak,
            jitter: Jitter::Seeded(0),
        };
        policy.rule(problem, None, moment).decision
    }

    #[test]
    fn the_third_error_that_needs_a_person_ends_even_a_wait() {
        let problem = Problem::new(Cause::ServerError, Detail::NeedsJinja);
        assert_eq!(
            decision(r#"{"preset":"wait"}"#, problem, 2),
            Decision::Retry
        );
        assert_eq!(
            decision(r#"{"preset":"wait"}"#, problem, 3),
            Decision::NeedsPerson
        );
    }

    #[test]
    fn only_wait_retries_an_absent_model() {
        let absent = Problem::new(Cause::ModelNotFound, Detail::ModelAbsent);
        assert_eq!(decision(r#"{"preset":"wait"}"#, absent, 1), Decision::Retry);
        assert_eq!(decision("{}", absent, 1), Decision::Permanent);
        assert_eq!(
            decision(r#"{"preset":"wait","retry":[]}"#, absent, 1),
            Decision::Permanent
        );
        assert_eq!(
            decision(r#"{"preset":"wait"}"#, Cause::ModelNotFound.into(), 1),
            Decision::Permanent
        );
    }

    #[test]
    fn a_bare_rate_limit_is_retried_only_if_it_is_named() {
        let bare = Cause::RateLimited.into();
        assert_eq!(
            decision(r#"{"preset":"wait"}"#, bare, 1),
            Decision::NoServerDelay
        );
        assert_eq!(
            decision(r#"{"alsoRetry":["rate_limited"]}"#, bare, 1),
            Decision::Retry
        );
        assert_eq!(
            decision(r#"{"retry":["rate_limited"]}"#, bare, 1),
            Decision::Retry
        );
    }
}
