//! The flags that say how long to keep trying.

use clap::Args;
use policy_core::{Backoff, Cause, Limit, Millis, PolicySpec};

use super::values::one_of;

#[derive(Args)]
#[command(next_help_heading = "Policy (a bare number means seconds)")]
pub struct PolicyFlags {
    /// smoke, wait, a TOML or JSON file, or JSON text; the other flags override it
    #[arg(long, value_name = "NAME|FILE|JSON")]
    pub policy: Option<String>,
    /// The most attempts, or unlimited
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    pub attempts: Option<Limit<u32>>,
    /// The time for one attempt
    #[arg(long, value_name = "TIME", allow_hyphen_values = true)]
    pub attempt_timeout: Option<Millis>,
    /// The part of an attempt that may go to connecting
    #[arg(long, value_name = "TIME", allow_hyphen_values = true)]
    pub connect_timeout: Option<Millis>,
    /// The sleep after a failed attempt, from which later ones grow
    #[arg(long, value_name = "TIME", allow_hyphen_values = true)]
    pub delay: Option<Millis>,
    /// How the delay grows
    #[arg(long, ignore_case = true, value_parser = one_of(Backoff::ALL, Backoff::name))]
    pub backoff: Option<Backoff>,
    /// The time for the whole run
    #[arg(long, value_name = "TIME", allow_hyphen_values = true)]
    pub deadline: Option<Limit<Millis>>,
    /// Also retry these causes; 'inferprobe explain' lists them
    #[arg(long, value_name = "CAUSE,...", value_delimiter = ',')]
    pub also_retry: Option<Vec<Cause>>,
}

impl PolicyFlags {
    /// The fields that flags set. `--policy` is not among them, since it may be a file.
    pub fn spec(&self) -> PolicySpec {
        PolicySpec {
            attempts: self.attempts,
            attempt_timeout: self.attempt_timeout,
            connect_timeout: self.connect_timeout,
            delay: self.delay,
            backoff: self.backoff,
            deadline: self.deadline,
            also_retry: self.also_retry.clone(),
            ..PolicySpec::default()
        }
    }
}
