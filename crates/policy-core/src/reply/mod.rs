//! Judging one response. The status decides first; the body only refines the cause.

mod answer;
mod chat;
mod delay;
mod evidence;
mod messages;
mod reader;
mod responses;
pub(crate) mod rules;
mod stream;
mod visible;

use evidence::Evidence;
pub(crate) use reader::Reader;

use crate::{Cause, Fault, Json};

/// The most that is read of a JSON body, an error page or one event.
pub const MAX_DOCUMENT_BYTES: usize = 1 << 20;
/// The most that is read of a stream.
pub const MAX_STREAM_BYTES: usize = 16 << 20;

/// A response's status and headers.
#[derive(Clone, Debug, Default)]
pub struct Head {
    /// The status code.
    pub status: u16,
    /// Names, in any case, with their values.
    pub headers: Vec<(String, String)>,
    /// Whether this is a proxy's refusal of CONNECT.
    pub tunnel: bool,
    /// This machine's wall clock at its arrival, for a delay that is given as a date.
    pub unix_ms: u64,
}

impl Head {
    pub(crate) fn header(&self, name: &str) -> Option<&str> {
        self.headers
            .iter()
            .find(|(given, _)| given.eq_ignore_ascii_case(name))
            .map(|(_, value)| value.trim())
    }

    fn header_has(&self, name: &str, fragment: &str) -> bool {
        self.header(name)
            .is_some_and(|value| value.to_ascii_lowercase().contains(fragment))
    }

    /// Whether the body's end is marked by something other than the connection's close.
    pub fn is_framed(&self) -> bool {
        self.header("content-length")
            .or(self.header("transfer-encoding"))
            .is_some()
    }

    fn may_answer(&self) -> bool {
        !self.tunnel && rules::by_status(self.status).is_none()
    }
}

/// What one attempt found.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Finding {
    pub cause: Option<Cause>,
    pub status: Option<u16>,
    pub bytes: u32,
    pub at_proxy: bool,
    pub refused: bool,
    pub server_delay_ms: Option<u64>,
    /// The server sent `x-should-retry: false`.
    pub declined: bool,
    pub first_token_at: Option<u64>,
    pub pong: bool,
    pub model_differs: bool,
}

impl Finding {
    pub(crate) fn of_fault(fault: Fault, at_proxy: bool) -> Self {
        Self {
            at_proxy,
            refused: fault == Fault::Refused,
            ..fault.cause(at_proxy).into()
        }
    }

    /// Judges a response that is no answer, with no request behind it.
    pub(crate) fn of_refusal(head: &Head, body: &[u8]) -> Self {
        rules::judge(head, &Evidence::of_body(body), None, Cause::InvalidResponse)
    }
}

impl From<Cause> for Finding {
    fn from(cause: Cause) -> Self {
        Self {
            cause: Some(cause),
            ..Self::default()
        }
    }
}

/// How the reading of a 2xx body ended.
enum Ending {
    /// The reply is whole, and its answer can be judged.
    Whole,
    /// The server told of an error; the cause stands if no rule knows it.
    Error(Box<Evidence>, Cause),
    Broken(Cause),
}

impl Ending {
    fn error(json: &Json, fallback: Cause) -> Self {
        Self::Error(Box::new(Evidence::of_json(json)), fallback)
    }
}
