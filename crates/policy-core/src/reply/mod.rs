//! Reading one response, within limits, and judging it. The status decides first; the body only refines.

mod error;
mod garbage;
mod judge;
mod model_name;
mod reader;
mod sse;
mod stream;
mod tolerance;
mod visible;

pub(crate) use judge::{Expectation, TOOL_ARGUMENT, TOOL_NAME, TOOL_RESULT_VALUE, Wanted};
pub(crate) use reader::Reader;
use serde_json::Value;

use crate::{
    diagnose::{Failure, Problem, Warning},
    dialect::Turn,
    http::Head,
};

/// The most that is read of a JSON body, an error page or one event.
const MAX_DOCUMENT_BYTES: usize = 1 << 20;
/// The most that is read of a stream, or of one page of a list.
const MAX_STREAM_BYTES: usize = 16 << 20;

/// What a response is read for.
#[derive(Clone)]
pub(crate) enum Reading {
    /// A model's turn.
    Turn(Expectation),
    /// Any JSON, such as a list of models.
    Json,
    /// Only whether it is an error, and which.
    Status,
}

/// What came of one request.
#[derive(Clone, Default)]
pub(crate) struct Response {
    pub problem: Option<Problem>,
    pub warnings: Vec<Warning>,
    pub head: Option<Head>,
    /// The transport's failure, if no head came.
    pub failure: Option<Failure>,
    /// The model's turn, if the reply was whole.
    pub turn: Option<Turn>,
    /// The body under [`Reading::Json`].
    pub json: Value,
    /// The answer was PONG and nothing else.
    pub pong: bool,
    pub bytes: u32,
    pub duration_ms: u64,
    /// From the request's start to a stream's first text, reasoning or tool call.
    pub first_token_ms: Option<u64>,
}

impl Response {
    pub fn status(&self) -> Option<u16> {
        self.head.as_ref().map(|head| head.status)
    }
}

impl From<Problem> for Response {
    fn from(problem: Problem) -> Self {
        Self {
            problem: Some(problem),
            ..Self::default()
        }
    }
}

impl From<Failure> for Response {
    fn from(failure: Failure) -> Self {
        Self {
            failure: Some(failure),
            ..Problem::from(failure).into()
        }
    }
}
