//! Attempts and steps, as a report tells of them.

use serde::{Deserialize, Serialize};

use crate::{
    diagnose::{Cause, Hop, Reason},
    policy::Decision,
};

/// From this attempt on, those of one cause fold into one entry.
const FIRST_FOLDED: usize = 11;

names! {
    /// A step of a run that makes several requests.
    StepName {
        Models = "models": "The list of models.",
        Answer = "answer": "A plain answer.",
        ToolCall = "tool_call": "A call of the tool.",
        ToolResult = "tool_result": "An answer from the tool's result.",
        Context = "context": "The context window.",
        Features = "features": "The extras that agents send.",
    }
}

/// How one step went, the last time that it was tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(
    feature = "codegen",
    derive(schemars::JsonSchema, ts_rs::TS),
    ts(optional_fields)
)]
pub struct StepResult {
    /// Which step.
    pub step: StepName,
    /// Whether it passed.
    pub passed: bool,
    /// The time of its requests.
    pub duration_ms: u64,
    /// From its start to a stream's first text, reasoning or tool call.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_token_ms: Option<u64>,
}

/// One try at the steps that had not passed yet, and what came of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(
    feature = "codegen",
    derive(schemars::JsonSchema, ts_rs::TS),
    ts(optional_fields)
)]
pub struct Attempt {
    /// Null for a pass.
    #[cfg_attr(feature = "codegen", ts(optional = false))]
    pub cause: Option<Cause>,
    /// The cause, more exactly.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<Reason>,
    /// The status of the response that decided it, or that of a refused CONNECT.
    #[cfg_attr(feature = "codegen", ts(optional = false))]
    pub http_status: Option<u16>,
    /// The body bytes that were read to judge it.
    pub response_bytes: u32,
    /// From its start to its judgement; in a folded entry, the sum.
    pub duration_ms: u64,
    /// The sleep that followed; in a folded entry, the sum.
    pub wait_ms: u64,
    /// What the policy made of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decision: Option<Decision>,
    /// How many requests it made, if not one; in a folded entry, the sum.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub requests: Option<u32>,
    /// In a run of several steps, the one at which it ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step: Option<StepName>,
    /// Who failed, where it is known not to be the endpoint.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hop: Option<Hop>,
    /// The delay that the server named.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retry_after_ms: Option<u64>,
    /// From the start of its first stream to the first text, reasoning or tool call.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_token_ms: Option<u64>,
    /// How many attempts a folded entry stands for; its other fields are the last one's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<u32>,
}

impl Attempt {
    /// A folded entry that was stored without `requests` made one for each of its attempts.
    pub(super) fn request_count(&self) -> u32 {
        self.requests.or(self.count).unwrap_or(1)
    }
}

/// An attempt as it ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "codegen", derive(ts_rs::TS))]
pub struct Progress {
    /// Its place in the run, from 1.
    pub number: u32,
    /// What came of it.
    #[serde(flatten)]
    pub attempt: Attempt,
}

/// The attempts of a run, in a space that is bounded however long it lasts.
#[derive(Clone, Default)]
pub(crate) struct AttemptLog {
    pub entries: Vec<Attempt>,
    pub made: u32,
}

impl AttemptLog {
    /// A folded entry moves to the end, so that the last entry always tells of the last attempt.
    pub fn record(&mut self, attempt: Attempt) {
        self.made = self.made.saturating_add(1);
        let unfolded = FIRST_FOLDED - 1;
        let mut folded = self.entries.iter().skip(unfolded);
        let Some(position) = folded.position(|entry| entry.cause == attempt.cause) else {
            return self.entries.push(attempt);
        };
        let earlier = self.entries.remove(unfolded + position);
        self.entries.push(Attempt {
            count: Some(earlier.count.unwrap_or(1).saturating_add(1)),
            requests: Some(
                earlier
                    .request_count()
                    .saturating_add(attempt.request_count()),
            ),
            duration_ms: earlier.duration_ms + attempt.duration_ms,
            wait_ms: earlier.wait_ms + attempt.wait_ms,
            ..attempt
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn causes_that_alternate_still_fold() {
        let mut log = AttemptLog::default();
        for cause in [Cause::Timeout, Cause::ServerError].repeat(500) {
            log.record(Attempt {
                cause: Some(cause),
                wait_ms: 1,
                ..Attempt::default()
            });
        }
        let last = log.entries[11];
        assert_eq!((log.entries.len(), log.made), (12, 1000));
        assert_eq!(
            (last.cause, last.count, last.requests),
            (Some(Cause::ServerError), Some(495), Some(495))
        );
        assert_eq!(
            log.entries.iter().map(|entry| entry.wait_ms).sum::<u64>(),
            1000
        );
    }
}
