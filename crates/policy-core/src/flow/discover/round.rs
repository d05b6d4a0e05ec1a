//! The agent check of every API at one base.

use super::trial::{Standing, Trial};
use crate::{
    diagnose::{Cause, Detail, Problem},
    dialect::Api,
    policy::Policy,
    report::StepName,
};

/// Whether the problem says only that nothing is served at this path.
pub(super) fn is_elsewhere(problem: Problem) -> bool {
    matches!(problem.cause, Cause::WrongUrl | Cause::Redirect)
        || problem.is_because(Detail::NotThisApi)
        || problem.is_because(Detail::EmptyBody)
}

#[derive(Clone, Default)]
pub(super) struct Round {
    /// In the order in which APIs are preferred.
    pub trials: Vec<Trial>,
}

impl Round {
    /// The first trial from `start` on that has not run, or whose failure the policy retries.
    pub fn next_open(&self, start: usize, policy: &Policy) -> Option<usize> {
        (start..self.trials.len()).find(|&index| match self.trials[index].standing {
            Standing::Open => true,
            Standing::Ready => false,
            Standing::Failed(problem) => policy.objection(problem).is_none(),
        })
    }

    /// The window is the model's, so the first trial that comes to check it does so for all.
    pub fn context_trial(&self) -> Option<&Trial> {
        self.trials.iter().find(|trial| trial.is_at_context())
    }

    pub fn check_context_only_once(&mut self) {
        if self.context_trial().is_some() {
            let others = self
                .trials
                .iter_mut()
                .filter(|trial| !trial.is_at_context());
            others.for_each(|trial| trial.probe.context = None);
        }
    }

    /// The first API on which an agent works.
    pub fn ready(&self) -> Option<&Trial> {
        if self.context_trial().and_then(Trial::problem).is_some() {
            return None;
        }
        self.trials
            .iter()
            .find(|trial| matches!(trial.standing, Standing::Ready))
    }

    /// Chat's trial, if the model answered there at all.
    pub fn answered_chat(&self) -> Option<&Trial> {
        let mut answered = self.trials.iter().filter(|trial| trial.was_answered);
        answered.find(|trial| trial.probe.client.api == Api::Chat)
    }

    /// Under a path with no version, only Messages is asked at `/v1`. If it alone is there, the
    /// others are opened again at its base, which is returned.
    pub fn reopen_beside_last(&mut self) -> Option<&str> {
        let (last, others) = self.trials.split_last_mut()?;
        let base = &last.probe.client.base_path;
        let is_missing = |trial: &Trial| trial.problem().is_some_and(is_elsewhere);
        let was_asked_elsewhere =
            |trial: &Trial| is_missing(trial) && trial.probe.client.base_path != *base;
        if is_missing(last) || others.is_empty() || !others.iter().all(was_asked_elsewhere) {
            return None;
        }
        for trial in others {
            trial.probe.client.base_path.clone_from(base);
            trial.standing = Standing::Open;
        }
        Some(base)
    }

    pub fn found_nothing(&self) -> bool {
        self.trials
            .iter()
            .all(|trial| trial.problem().is_some_and(is_elsewhere))
    }

    /// The problem of the API that came furthest; of equals, the first.
    pub fn most_useful_problem(&self) -> Option<Problem> {
        let failed = self.trials.iter().filter(|trial| trial.problem().is_some());
        failed.rev().max_by_key(|trial| Reach::of(trial))?.problem()
    }
}

/// How far a failed trial came. Earlier fields weigh more.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Reach {
    step: StepName,
    was_answered: bool,
    found_api: bool,
}

impl Reach {
    fn of(trial: &Trial) -> Self {
        Self {
            step: trial.probe.current_step(),
            was_answered: trial.was_answered,
            found_api: !trial.problem().is_some_and(is_elsewhere),
        }
    }
}
