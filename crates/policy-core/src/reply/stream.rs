//! A streamed reply, from its bytes to the API's assembler.

use serde_json::Value;

use super::{
    Response,
    error::{Trouble, error_in},
    judge::Expectation,
    sse::{Block, Decoder},
};
use crate::{
    diagnose::{Cause, Defect, Evidence},
    dialect::{
        Assembler, Event, Notes, StreamState,
        clients::{EVERYONE, OFFICIAL, VERCEL},
    },
    json::parse_reply,
};

const DONE: &str = "[DONE]";

#[derive(Clone)]
pub(super) struct Stream {
    pub expectation: Expectation,
    decoder: Decoder,
    assembler: Box<dyn Assembler>,
    pub notes: Notes,
    pub state: StreamState,
    /// What ended the stream before it was closed.
    pub trouble: Option<Trouble>,
    pub has_events: bool,
}

impl Stream {
    pub fn new(expectation: Expectation) -> Self {
        Self {
            decoder: Decoder::default(),
            assembler: expectation.api.dialect().assembler(),
            expectation,
            notes: Notes::default(),
            state: StreamState::Open,
            trouble: None,
            has_events: false,
        }
    }

    pub fn note_byte_order_mark(&mut self) {
        self.notes.defect(
            Defect::EventFraming,
            self.assembler.framing().byte_order_mark,
        );
    }

    /// Clients read on to the end of the body, so a strict check does too.
    pub fn is_over(&self) -> bool {
        self.trouble.is_some() || (self.state == StreamState::Closed && !self.expectation.strict)
    }

    /// Whether all that can still come is the end of the stream.
    pub fn is_answered(&self) -> bool {
        self.state == StreamState::Closed
            || (self.state == StreamState::Stopped && self.notes.has_answer)
    }

    /// Reads up to the event that ends the stream, and says how many bytes that took.
    pub fn push(&mut self, bytes: &[u8]) -> usize {
        let mut rest = bytes;
        while !self.is_over()
            && let Some(decoded) = self.decoder.next(&mut rest)
        {
            match decoded {
                Ok(block) => self.read(&block),
                Err(_) => self.trouble = Some(Trouble::untold(Cause::ResponseTooLarge)),
            }
        }
        bytes.len() - rest.len()
    }

    /// Reads a last event that lacks its blank line. One that was cut off is no sign of a bad stream.
    pub fn flush(&mut self) {
        let Some(block) = self.decoder.finish().filter(|_| !self.is_over()) else {
            return;
        };
        let Some(data) = block.data.as_deref() else {
            return;
        };
        self.has_events = true;
        if block.name != "error" && data != DONE && parse_reply(data).is_err() {
            return;
        }
        let was_open = self.state == StreamState::Open;
        self.read(&block);
        if was_open && data != DONE {
            self.notes.defect(
                Defect::EventFraming,
                self.assembler.framing().unfinished_ending,
            );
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
        Ok(self.expectation.judge(turn, &self.notes.findings))
    }

    fn read(&mut self, block: &Block) {
        let Some(data) = block.data.as_deref() else {
            let framing = self.assembler.framing();
            let breaks = if block.name.is_empty() {
                framing.setting_alone
            } else {
                framing.name_alone
            };
            return self.notes.defect(Defect::EventFraming, breaks);
        };
        self.has_events = true;
        let trouble = self.read_data(&block.name, data.trim()).err();
        self.trouble = trouble.or_else(|| self.fatal_defect());
    }

    fn read_data(&mut self, name: &str, data: &str) -> Result<(), Trouble> {
        if name == "error" {
            return Err(Trouble::told(
                Evidence::of_text(data),
                Cause::InvalidResponse,
            ));
        }
        if data == DONE {
            if self.state != StreamState::Closed && !self.assembler.closes_at_done() {
                return Err(Trouble::untold(Cause::ResponseTruncated));
            }
            self.state = StreamState::Closed;
            return Ok(());
        }
        let Some(json) = parse_reply(data).ok().filter(Value::is_object) else {
            self.note_other_data(name, data);
            return Ok(());
        };
        if let Some(trouble) = error_in(&json) {
            return Err(trouble);
        }
        self.assemble(&Event {
            name,
            json: &json,
            bytes: data.len(),
        });
        if self.notes.is_too_large() {
            return Err(Trouble::untold(Cause::ResponseTooLarge));
        }
        Ok(())
    }

    /// Notes data that is no JSON object.
    fn note_other_data(&mut self, name: &str, data: &str) {
        if self.state == StreamState::Closed {
            self.notes.defect(Defect::EventFraming, VERCEL);
        } else if data.is_empty() || name == "ping" {
            self.notes
                .defect(Defect::EventFraming, self.assembler.framing().filler);
        } else {
            self.notes.defect(Defect::EventNotJson, EVERYONE);
        }
    }

    fn assemble(&mut self, event: &Event) {
        if self.state == StreamState::Closed {
            return self.assembler.trailing_event(event, &mut self.notes);
        }
        // OpenAI's clients raise an `error` that is an object, even one that says nothing.
        if event.json["error"].is_object() && event.json["choices"].is_array() {
            self.notes.defect(Defect::BlankError, OFFICIAL);
        }
        self.state = self.assembler.event(event, &mut self.notes);
        // Vercel's SDK waits for a line feed after the last carriage return, and so loses the closing event.
        if self.state == StreamState::Closed && self.decoder.has_bare_return {
            self.notes.defect(Defect::EventFraming, VERCEL);
        }
    }

    fn fatal_defect(&self) -> Option<Trouble> {
        let mut defects = self.notes.findings.iter().map(|found| found.defect);
        defects
            .find(|defect| self.expectation.ends_at(*defect))
            .map(Trouble::untold)
    }
}
