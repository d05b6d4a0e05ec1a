//! The log's lines about one target's failed attempts.

use policy_core::{Decision, Progress, Target};

use super::Log;
use crate::format::{attempt::line, words::printable};

/// A policy with no more attempts than this gets a line for each.
const FEW_ATTEMPTS: u32 = 5;

/// Tells of a cause as soon as it appears, and sums up its repeats in one line when they end.
pub struct AttemptLog<'a> {
    target: &'a Target,
    last: Option<Progress>,
    /// The number of the first attempt that has no line yet.
    first_untold: Option<u32>,
}

impl<'a> AttemptLog<'a> {
    pub fn new(target: &'a Target) -> Self {
        Self {
            target,
            last: None,
            first_untold: None,
        }
    }

    pub fn add(&mut self, progress: Progress, log: &Log) {
        let is_repeat = self.last.is_some_and(|last| ends_alike(&last, &progress));
        if !is_repeat {
            self.tell(log);
        }
        // A person who watches is about to read all of this in the result.
        let is_last = progress
            .attempt
            .decision
            .and_then(Decision::verdict)
            .is_some();
        let is_in_result = is_last && !is_repeat && log.shows_status();
        if progress.attempt.cause.is_none() || is_in_result {
            return;
        }
        self.last = Some(progress);
        let first = *self.first_untold.get_or_insert(progress.number);
        let most = self.target.policy.attempts();
        let has_few_attempts = most.is_some_and(|most| most <= FEW_ATTEMPTS);
        let is_news = !is_repeat && !log.shows_status();
        if has_few_attempts || is_news {
            self.tell(log);
        }
        log.set_status(|| line(first, &progress, most));
    }

    /// Writes the line for the attempts that have none yet.
    pub fn tell(&mut self, log: &Log) {
        let (Some(first), Some(last)) = (self.first_untold.take(), &self.last) else {
            return;
        };
        let line = line(first, last, self.target.policy.attempts());
        log.write(match &self.target.name {
            Some(name) => format!("{}: {line}\n", printable(name)),
            None => format!("{line}\n"),
        });
    }
}

fn ends_alike(one: &Progress, other: &Progress) -> bool {
    let (one, other) = (one.attempt, other.attempt);
    one.cause == other.cause && one.reason == other.reason
}
