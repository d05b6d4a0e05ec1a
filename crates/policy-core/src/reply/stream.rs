//! Server-sent events, from bytes to the API's assembler.

use std::num::NonZeroUsize;

use sse_core::{MessageEvent, SseDecoder, SseEvent};

use super::{
    MAX_DOCUMENT_BYTES, Response,
    error::{Trouble, error_in},
    judge::Expectation,
};
use crate::{
    diagnose::{Cause, Defect, Evidence},
    dialect::{Assembler, Event, Notes, StreamState},
    json::parse_reply,
};

/// Some llama.cpp builds send errors in a field of this name, which a conforming decoder drops.
const ERROR_FIELD: &[u8] = b"error:";
const MAX_EVENT: NonZeroUsize = NonZeroUsize::new(MAX_DOCUMENT_BYTES).unwrap();

#[derive(Clone)]
pub(super) struct Stream {
    expectation: Expectation,
    decoder: SseDecoder,
    assembler: Box<dyn Assembler>,
    pub notes: Notes,
    pub state: StreamState,
    /// What ended the stream before it was closed.
    pub trouble: Option<Trouble>,
    pub has_events: bool,
    /// How much of `ERROR_FIELD` the current line starts with; `None` once it differs.
    matched: Option<usize>,
}

impl Stream {
    pub fn new(expectation: Expectation) -> Self {
        Self {
            decoder: SseDecoder::with_limit(MAX_EVENT),
            assembler: expectation.api.dialect().assembler(),
            expectation,
            notes: Notes::default(),
            state: StreamState::Open,
            trouble: None,
            has_events: false,
            matched: Some(0),
        }
    }

    pub fn is_over(&self) -> bool {
        self.state == StreamState::Closed || self.trouble.is_some()
    }

    /// Reads up to the event that ends the stream, and says how many bytes that took.
    pub fn push(&mut self, bytes: &[u8]) -> usize {
        let mut done = 0;
        while done < bytes.len() && !self.is_over() {
            let error_field = self.find_error_field(&bytes[done..]);
            let end = error_field.map_or(bytes.len(), |length| done + length);
            done += self.decode(&bytes[done..end]);
            if error_field.is_some() {
                self.decode(b"\nevent:error\ndata:");
            }
        }
        done
    }

    /// Reads a last event that lacks its blank line. One that was cut off is no sign of a bad stream.
    pub fn flush(&mut self) {
        if self.is_over() {
            return;
        }
        if let Some(Ok(SseEvent::Message(event))) = self.decoder.next(&mut &b"\n\n"[..]) {
            self.has_events = true;
            let is_cut = event.event != "error"
                && event.data != "[DONE]"
                && parse_reply(&event.data).is_err();
            if !is_cut {
                self.read(&event);
            }
        }
    }

    /// Judges a stream that is whole.
    pub fn judge(&mut self) -> Result<Response, Trouble> {
        let reply = self.assembler.finish(&mut self.notes);
        if let Some(trouble) = self.fatal_defect() {
            return Err(trouble);
        }
        let turn = self
            .expectation
            .api
            .dialect()
            .read(&reply)
            .map_err(Trouble::untold)?;
        Ok(self.expectation.judge(turn, &self.notes.defects))
    }

    /// The offset just past the next line's leading `error:`.
    fn find_error_field(&mut self, bytes: &[u8]) -> Option<usize> {
        let mut at = 0;
        loop {
            if self.matched.is_none() {
                at += memchr::memchr2(b'\n', b'\r', &bytes[at..])?;
            }
            let byte = *bytes.get(at)?;
            at += 1;
            self.matched = if byte == b'\n' || byte == b'\r' {
                Some(0)
            } else {
                self.matched
                    .filter(|&matched| ERROR_FIELD[matched] == byte)
                    .map(|matched| matched + 1)
            };
            if self.matched == Some(ERROR_FIELD.len()) {
                self.matched = None;
                return Some(at);
            }
        }
    }

    fn decode(&mut self, bytes: &[u8]) -> usize {
        let mut rest = bytes;
        while !self.is_over()
            && let Some(decoded) = self.decoder.next(&mut rest)
        {
            match decoded {
                Ok(SseEvent::Message(event)) => self.read(&event),
                Ok(SseEvent::Retry(_)) => {}
                Err(_) => self.trouble = Some(Trouble::untold(Cause::ResponseTooLarge)),
            }
        }
        if self.is_over() {
            bytes.len() - rest.len()
        } else {
            bytes.len()
        }
    }

    fn read(&mut self, event: &MessageEvent) {
        self.has_events = true;
        let trouble = self.assemble(event.event.trim(), event.data.trim()).err();
        self.trouble = trouble.or_else(|| self.fatal_defect());
    }

    fn assemble(&mut self, name: &str, data: &str) -> Result<(), Trouble> {
        if name == "error" {
            return Err(Trouble::told(
                Evidence::of_text(data),
                Cause::InvalidResponse,
            ));
        }
        if data.is_empty() || name == "ping" {
            return Ok(());
        }
        if data == "[DONE]" {
            if !self.assembler.closes_at_done() {
                return Err(Trouble::untold(Cause::ResponseTruncated));
            }
            self.state = StreamState::Closed;
            return Ok(());
        }
        let Some(json) = parse_reply(data).ok().filter(|json| json.is_object()) else {
            self.notes.defect(Defect::EventNotJson);
            return Ok(());
        };
        if let Some(trouble) = error_in(&json) {
            return Err(trouble);
        }
        let event = Event {
            name,
            json: &json,
            bytes: data.len(),
        };
        self.state = self.assembler.event(&event, &mut self.notes);
        if self.notes.is_too_large() {
            return Err(Trouble::untold(Cause::ResponseTooLarge));
        }
        Ok(())
    }

    fn fatal_defect(&self) -> Option<Trouble> {
        let mut defects = self.notes.defects.iter().copied();
        defects
            .find(|defect| self.expectation.ends_at(*defect))
            .map(Trouble::untold)
    }
}
