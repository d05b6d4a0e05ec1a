//! Retry policies: the presets, what follows a failed attempt, and what a run can cost.

mod budget;
mod decision;
mod retry;
mod spec;

pub use budget::Budget;
pub use decision::{Decision, READY_MARKER, Verdict};
pub(crate) use retry::{Jitter, Moment, Ruling};
use serde::Serialize;
pub(crate) use spec::timeout;
pub use spec::{Limit, PolicyInput, PolicySpec};

use crate::diagnose::{Cause, Class};

/// The longest budget: the most that Node's timers can count, a little over 24 days.
pub(crate) const MAX_BUDGET_MS: u64 = i32::MAX as u64;
pub(crate) const MAX_ATTEMPTS: u32 = 10_000;

names! {
    /// A ready-made policy.
    Preset {
        Smoke = "smoke": "A gate after set-up: few requests, a fixed cost.",
        Wait = "wait": "For an endpoint that is still starting.",
    }
}

names! {
    /// How the sleep between attempts grows.
    Backoff {
        Constant = "constant": "The delay, every time.",
        Linear = "linear": "The delay times the attempts made.",
        Exponential = "exponential": "The delay, multiplied by the factor after each sleep.",
        Adaptive = "adaptive": "A tenth of the time elapsed, and far less while the port refuses.",
    }
}

/// A checked policy with every field filled in.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "codegen", derive(ts_rs::TS), ts(rename = "ResolvedPolicy"))]
pub struct Policy {
    /// The preset that it started from.
    pub(crate) preset: Preset,
    /// The most attempts; null for as many as the deadline allows.
    pub(crate) attempts: Option<u32>,
    pub(crate) attempt_timeout_ms: u64,
    pub(crate) connect_timeout_ms: u64,
    pub(crate) double_timeout: bool,
    pub(crate) backoff: Backoff,
    pub(crate) delay_ms: u64,
    pub(crate) max_delay_ms: Option<u64>,
    pub(crate) factor: f64,
    pub(crate) jitter: f64,
    pub(crate) deadline_ms: u64,
    pub(crate) overhead_ms: u64,
    /// The causes that are retried.
    pub(crate) retry: Vec<Cause>,
    /// Whether a rate limit is retried even if the server names no delay.
    pub(crate) retry_bare_rate_limit: bool,
    /// Whether a model is waited for on a server that gains models while it runs.
    pub(crate) retry_absent_model: bool,
}

impl Policy {
    /// One of the two ready-made policies.
    pub fn preset(preset: Preset) -> Self {
        let retried = |cause: &Cause| match cause.class() {
            Class::TransientWait => preset == Preset::Wait,
            class => class == Class::Transient,
        };
        let mut smoke = Self {
            preset,
            attempts: Some(3),
            attempt_timeout_ms: 60_000,
            connect_timeout_ms: 10_000,
            double_timeout: false,
            backoff: Backoff::Linear,
            delay_ms: 5000,
            max_delay_ms: None,
            factor: 2.0,
            jitter: 0.0,
            deadline_ms: u64::MAX,
            overhead_ms: 30_000,
            retry: Cause::ALL.iter().copied().filter(retried).collect(),
            retry_bare_rate_limit: false,
            retry_absent_model: preset == Preset::Wait,
        };
        smoke.deadline_ms = smoke.worst_case(|_, _| ());
        match preset {
            Preset::Smoke => smoke,
            Preset::Wait => Self {
                attempts: None,
                double_timeout: true,
                backoff: Backoff::Adaptive,
                delay_ms: 250,
                jitter: 0.2,
                ..smoke
            },
        }
    }

    /// When a run must have ended, counted from its start.
    pub fn deadline_ms(&self) -> u64 {
        self.deadline_ms
    }

    /// The most attempts, or `None` for as many as the deadline allows.
    pub fn attempts(&self) -> Option<u32> {
        self.attempts
    }

    pub(crate) fn retries(&self, cause: Cause) -> bool {
        self.retry.contains(&cause)
    }

    /// The attempt timeout that follows one that ran out.
    pub(crate) fn raised(&self, timeout_ms: u64) -> u64 {
        if self.double_timeout {
            timeout_ms.saturating_mul(2)
        } else {
            timeout_ms
        }
    }
}
