//! Putting a stream's events together into the reply that they stand for, as clients' stream helpers do.
//!
//! An assembler reads leniently, so that a tolerated defect still leaves an answer, and notes each
//! place where a reference client would not.

use dyn_clone::DynClone;
use serde_json::Value;

use super::clients::{Clients, Finding, Framing, NOBODY};
use crate::diagnose::Defect;

/// The most that is kept of one stream. A reply within the token cap is a small part of it.
const MAX_KEPT_BYTES: usize = 2 << 20;
/// The most calls, items or blocks in one stream. Each event searches them.
pub(super) const MAX_ITEMS: usize = 1024;

pub(crate) struct Event<'a> {
    /// Its name in the stream, or empty.
    pub name: &'a str,
    pub json: &'a Value,
    /// The length of its data.
    pub bytes: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum StreamState {
    Open,
    /// The model has stopped. The stream is whole if it ends here, though more may come.
    Stopped,
    /// The closing event has come.
    Closed,
}

pub(crate) trait Assembler: DynClone + Send + Sync {
    fn event(&mut self, event: &Event, notes: &mut Notes) -> StreamState;

    /// Checks an event after the closing one. It adds nothing to the reply, but some clients read it.
    fn trailing_event(&self, event: &Event, notes: &mut Notes);

    fn framing(&self) -> Framing;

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
    /// Each defect once, in the order of their first sight.
    pub findings: Vec<Finding>,
    /// Counts the pieces of text, reasoning and tool calls.
    pub pieces: u64,
    /// Whether any of them was text or a tool call.
    pub has_answer: bool,
    kept_bytes: usize,
    items: usize,
}

impl Notes {
    pub fn defect(&mut self, defect: Defect, breaks: Clients) {
        if breaks == NOBODY {
            return;
        }
        match self
            .findings
            .iter_mut()
            .find(|found| found.defect == defect)
        {
            Some(found) => found.breaks = found.breaks | breaks,
            None => self.findings.push(Finding { defect, breaks }),
        }
    }

    /// Notes the defect unless what these clients rely on `holds`.
    pub(super) fn require(&mut self, holds: bool, defect: Defect, breaks: Clients) {
        if !holds {
            self.defect(defect, breaks);
        }
    }

    pub fn is_too_large(&self) -> bool {
        self.kept_bytes > MAX_KEPT_BYTES || self.items > MAX_ITEMS
    }

    /// Counts an event whose value is kept.
    pub(super) fn keep(&mut self, event: &Event) {
        self.kept_bytes += event.bytes;
    }

    /// Counts a new call, item or block.
    pub(super) fn count_item(&mut self) {
        self.items += 1;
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

/// The fields of an object that are neither null nor empty text.
pub(super) fn filled_fields(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    let fields = value.as_object().into_iter().flatten();
    fields.filter(|(_, value)| !value.is_null() && *value != "")
}

pub(super) fn index_in(event: &Value, field: &str) -> Option<usize> {
    event[field]
        .as_u64()
        .map(|index| usize::try_from(index).unwrap_or(usize::MAX))
}

/// For unit tests: what is noted of these events, before the stream is finished.
#[cfg(test)]
pub(super) fn feed(assembler: &mut impl Assembler, events: &Value) -> Notes {
    let mut notes = Notes::default();
    for json in events.as_array().unwrap() {
        let name = json["type"].as_str().unwrap_or_default();
        assembler.event(
            &Event {
                name,
                json,
                bytes: 1,
            },
            &mut notes,
        );
    }
    notes
}

/// For the unit tests of each assembler.
#[cfg(test)]
pub(super) fn assemble(mut assembler: impl Assembler, events: &Value) -> (Value, Vec<Defect>) {
    let mut notes = feed(&mut assembler, events);
    let reply = assembler.finish(&mut notes);
    (
        reply,
        notes.findings.iter().map(|found| found.defect).collect(),
    )
}
