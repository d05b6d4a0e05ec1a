//! What a policy can cost: the run in which every attempt times out.

use serde::Serialize;

use super::{MAX_ATTEMPTS, Policy};
use crate::input::seconds;

/// The cost of a policy.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "codegen", derive(ts_rs::TS))]
pub struct Budget {
    /// When a run must have ended.
    pub deadline_ms: u64,
    /// The timeout for a process that waits on the prober: the deadline plus the overhead.
    pub parent_timeout_ms: u64,
    /// The sleeps of the run in which every attempt times out, before jitter.
    pub delays_ms: Vec<u64>,
    /// The attempts of that run, the first 10000 at most.
    pub attempts_ms: Vec<u64>,
    /// The part of the deadline that those lists leave; only a server's own delays can use it.
    pub spare_ms: u64,
    /// The parent timeout as a sum, such as `3 × 60 + 5 + 10 + 30 = 225 s`.
    pub arithmetic: String,
    /// The policy with every field filled in.
    pub policy: Policy,
}

impl Policy {
    /// The length of the run in which every attempt times out; `each` hears of an attempt and its sleep.
    /// Sums saturate, so that an overflow shows as a length past every limit.
    pub(super) fn worst_case(&self, mut each: impl FnMut(u64, Option<u64>)) -> u64 {
        let (mut total, mut timeout) = (0, self.attempt_timeout_ms);
        let most = self.attempts.unwrap_or(MAX_ATTEMPTS);
        for made in 1..=most {
            let attempt = timeout.min(self.deadline_ms - total);
            total += attempt;
            let fits = |delay: &u64| made < most && total.saturating_add(*delay) < self.deadline_ms;
            let delay = Some(self.longest_delay(made, total)).filter(fits);
            each(attempt, delay);
            let Some(delay) = delay else { break };
            total += delay;
            timeout = self.raised(timeout);
        }
        total
    }

    /// The deadline, the parent timeout and how they come about.
    pub fn budget(&self) -> Budget {
        let (mut attempts_ms, mut delays_ms) = (Vec::new(), Vec::new());
        let total_ms = self.worst_case(|attempt, delay| {
            attempts_ms.push(attempt);
            delays_ms.extend(delay);
        });
        let spare_ms = self.deadline_ms - total_ms;
        let parent_timeout_ms = self.deadline_ms + self.overhead_ms;
        let terms = [
            &attempts_ms[..],
            &delays_ms,
            &[spare_ms],
            &[self.overhead_ms],
        ]
        .map(terms)
        .concat();
        let arithmetic = format!("{} = {} s", terms.join(" + "), seconds(parent_timeout_ms));
        let (deadline_ms, policy) = (self.deadline_ms, self.clone());
        Budget {
            deadline_ms,
            parent_timeout_ms,
            delays_ms,
            attempts_ms,
            spare_ms,
            arithmetic,
            policy,
        }
    }
}

/// Equal neighbours become a product, and a long series its sum.
fn terms(times_ms: &[u64]) -> Vec<String> {
    let runs = times_ms.chunk_by(u64::eq).filter(|run| run[0] > 0);
    if runs.clone().count() > 6 {
        return vec![seconds(times_ms.iter().sum())];
    }
    let term = |run: &[u64]| match run.len() {
        1 => seconds(run[0]),
        count => format!("{count} × {}", seconds(run[0])),
    };
    runs.map(term).collect()
}
