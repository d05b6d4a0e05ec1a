//! Retry policies: the presets, and the delay that each backoff gives.

mod budget;
mod spec;

pub use budget::Budget;
use serde::Serialize;
pub use spec::{Limit, PolicyInput, PolicySpec};

use crate::{Cause, Class};

/// The longest budget: the most that Node's timers can count, a little over 24 days.
pub(crate) const MAX_BUDGET_MS: u64 = i32::MAX as u64;
pub(crate) const MAX_ATTEMPTS: u32 = 10_000;
const ADAPTIVE_MAX_DELAY_MS: u64 = 2000;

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

    /// The part of an attempt that may go to opening its connection.
    pub fn connect_timeout_ms(&self) -> u64 {
        self.connect_timeout_ms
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

    /// The sleep after `made` attempts. `chance` lies in `0..1`, and 0 gives the longest sleep:
    /// jitter only shortens, so that the budget holds for every seed.
    pub(crate) fn delay(&self, made: u32, elapsed_ms: u64, refused: bool, chance: f64) -> u64 {
        let cap = self.max_delay_ms.unwrap_or(MAX_BUDGET_MS);
        let (least, wanted, most) = match self.backoff {
            Backoff::Constant => (0, self.delay_ms, cap),
            Backoff::Linear => (0, self.delay_ms.saturating_mul(made.into()), cap),
            Backoff::Exponential => {
                let growth = self
                    .factor
                    .powi(i32::try_from(made - 1).unwrap_or(i32::MAX));
                (0, (self.delay_ms as f64 * growth).round() as u64, cap)
            }
            // A refused connection costs the server nothing, so it is polled closely.
            Backoff::Adaptive if refused => (25, elapsed_ms / 200, cap.min(250)),
            Backoff::Adaptive => {
                let most = self
                    .max_delay_ms
                    .unwrap_or(self.delay_ms.max(ADAPTIVE_MAX_DELAY_MS));
                (self.delay_ms, elapsed_ms / 10, most)
            }
        };
        let full = wanted.min(most);
        let jittered = full - (full as f64 * self.jitter * chance) as u64;
        // With no limit on attempts, only the passing of time ends the run.
        jittered
            .max(least)
            .min(most)
            .max(self.attempts.is_none().into())
    }
}
