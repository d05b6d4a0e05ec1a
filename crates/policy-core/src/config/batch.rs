//! Many targets: how many run at once, and the budget of the whole run.

use serde::Serialize;

use crate::{
    input::{InputError, ensure},
    policy::Policy,
};

/// How many targets are probed at once unless the caller says.
const DEFAULT_CONCURRENCY: u32 = 16;
const MAX_CONCURRENCY: u32 = 4096;

/// The caller's concurrency, checked, or the default.
pub fn concurrency(asked: Option<u32>) -> Result<u32, InputError> {
    let concurrency = asked.unwrap_or(DEFAULT_CONCURRENCY);
    ensure(
        (1..=MAX_CONCURRENCY).contains(&concurrency),
        "concurrency",
        "expected a whole number from 1 to 4096",
    )?;
    Ok(concurrency)
}

/// An IPv4 and an IPv6 socket that race, and a name lookup that may outlive its attempt.
const FILES_PER_PROBE: u64 = 3;
/// The runtime's own, CA files and the output.
const SPARE_FILES: u64 = 16;

/// How many more files a run at `concurrency` may open.
pub fn files_needed(concurrency: u32) -> u64 {
    SPARE_FILES + u64::from(concurrency) * FILES_PER_PROBE
}

/// `concurrency`, lowered to what fits in `free_files`.
pub fn affordable(concurrency: u32, free_files: u64) -> u32 {
    (free_files.saturating_sub(SPARE_FILES) / FILES_PER_PROBE)
        .min(concurrency.into())
        .max(1) as u32
}

/// The cost of a run over many targets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "codegen", derive(ts_rs::TS))]
pub struct BatchBudget {
    /// The rounds times the longest deadline.
    pub deadline_ms: u64,
    /// The deadline plus the largest overhead.
    pub parent_timeout_ms: u64,
    /// How many targets there are.
    pub targets: u64,
    /// How many are probed at once.
    pub concurrency: u32,
    /// The targets over the concurrency, rounded up.
    pub rounds: u64,
    /// The longest deadline of one target.
    pub longest_deadline_ms: u64,
}

/// Each target's deadline runs from its own start, so a full round may follow a full round.
pub fn budget(policies: &[Policy], concurrency: u32) -> BatchBudget {
    let largest = |of: fn(&Policy) -> u64| policies.iter().map(of).max().unwrap_or(0);
    let (targets, longest_deadline_ms) =
        (policies.len() as u64, largest(|policy| policy.deadline_ms));
    let rounds = targets.div_ceil(concurrency.max(1).into());
    let deadline_ms = rounds * longest_deadline_ms;
    let parent_timeout_ms = deadline_ms + largest(|policy| policy.overhead_ms);
    BatchBudget {
        deadline_ms,
        parent_timeout_ms,
        targets,
        concurrency,
        rounds,
        longest_deadline_ms,
    }
}
