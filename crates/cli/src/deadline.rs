//! How long the command waits for the other end of a pipe.

use std::time::{Duration, Instant};

/// A pipe whose other end is ready still needs a moment, however short the deadline is.
const LEAST_WAIT: Duration = Duration::from_millis(500);

/// The run's deadline, as it applies to files. The core keeps it for requests.
#[derive(Clone, Copy)]
pub struct Deadline {
    began: Instant,
    length: Duration,
}

impl Deadline {
    pub fn from_now(ms: u64) -> Self {
        Self {
            began: Instant::now(),
            length: Duration::from_millis(ms),
        }
    }

    /// The same start, with the length that a policy has since given.
    pub fn with_length(self, ms: u64) -> Self {
        let length = Duration::from_millis(ms);
        Self { length, ..self }
    }

    /// Whether so much of it has passed that a pipe must have kept the command waiting.
    pub fn was_held_up(self) -> bool {
        self.began.elapsed() > LEAST_WAIT
    }

    pub fn left(self) -> Duration {
        let left = self.length.saturating_sub(self.began.elapsed());
        left.max(LEAST_WAIT)
    }
}
