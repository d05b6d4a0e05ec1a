//! Putting a stream's events together into the reply that they stand for, as clients' stream helpers do.

use dyn_clone::DynClone;
use serde_json::Value;

use crate::diagnose::Defect;

/// The most that is kept of one stream. A reply within the token cap is a small part of it.
const MAX_KEPT_BYTES: usize = 2 << 20;

pub(crate) struct Event<'a> {
    /// Its name in the stream, which is `message` if it has none.
    pub name: &'a str,
    pub json: &'a Value,
    /// The length of its data.
    pub bytes: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum StreamState {
    Open,
    /// The model has stopped. The stream is whole if it ends here, though more may come.
    Stopped,
    /// The closing event has come.
    Closed,
}

pub(crate) trait Assembler: DynClone + Send + Sync {
    fn event(&mut self, event: &Event, notes: &mut Notes) -> StreamState;

    /// Whether `data: [DONE]` closes a stream of this API.
    fn closes_at_done(&self) -> bool {
        false
    }

    /// The reply, in the form that it would have had without a stream.
    fn finish(&mut self, notes: &mut Notes) -> Value;
}

dyn_clone::clone_trait_object!(Assembler);

/// What is noticed while a reply is put together.
#[derive(Clone, Default)]
pub(crate) struct Notes {
    /// Each once, in the order of their first sight.
    pub defects: Vec<Defect>,
    /// Counts the pieces of text, reasoning and tool calls.
    pub pieces: u64,
    /// Whether any of them was text or a tool call.
    pub has_answer: bool,
    kept_bytes: usize,
}

impl Notes {
    pub fn defect(&mut self, defect: Defect) {
        if !self.defects.contains(&defect) {
            self.defects.push(defect);
        }
    }

    pub fn is_too_large(&self) -> bool {
        self.kept_bytes > MAX_KEPT_BYTES
    }

    /// Counts an event whose value is kept.
    pub(super) fn keep(&mut self, event: &Event) {
        self.kept_bytes += event.bytes;
    }

    /// Adds a piece of the answer to the string in `field`.
    pub(super) fn answer(&mut self, field: &mut Value, piece: &str) {
        self.has_answer |= !piece.trim().is_empty();
        self.append(field, piece);
    }

    /// Adds a piece of anything else to the string in `field`.
    pub(super) fn append(&mut self, field: &mut Value, piece: &str) {
        if piece.is_empty() {
            return;
        }
        self.pieces += 1;
        self.kept_bytes += piece.len();
        match field {
            Value::String(text) => text.push_str(piece),
            _ => *field = piece.into(),
        }
    }
}

/// The value as an object, which may be indexed to write. Anything else gives an empty one.
pub(super) fn object(value: &Value) -> Value {
    value.as_object().cloned().unwrap_or_default().into()
}
