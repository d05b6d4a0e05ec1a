//! Server-sent events, from bytes to each API's reader.

use std::num::NonZeroUsize;

use sse_core::{MessageEvent, SseDecoder, SseEvent};

use super::{
    Ending, MAX_DOCUMENT_BYTES,
    answer::Answer,
    chat,
    evidence::{Evidence, error_in},
    messages, responses,
};
use crate::{
    Api, Ask, Cause, Json,
    json::{Look, parse},
};

/// Some llama.cpp builds send errors in a field of this name, which a conforming decoder drops.
const ERROR_FIELD: &[u8] = b"error:";
const MAX_EVENT: NonZeroUsize = NonZeroUsize::new(MAX_DOCUMENT_BYTES).unwrap();

#[derive(Clone)]
enum Dialect {
    Chat,
    Responses(responses::Order),
    Messages(messages::Order),
}

#[derive(Clone)]
pub(super) struct Stream {
    decoder: SseDecoder,
    dialect: Dialect,
    /// How much of `ERROR_FIELD` the current line starts with; `None` once it differs.
    matched: Option<usize>,
    began: bool,
}

impl Stream {
    pub(super) fn new(api: Api) -> Self {
        let dialect = match api {
            Api::Chat => Dialect::Chat,
            Api::Responses => Dialect::Responses(responses::Order::default()),
            Api::Messages => Dialect::Messages(messages::Order::default()),
        };
        Self {
            decoder: SseDecoder::with_limit(MAX_EVENT),
            dialect,
            matched: Some(0),
            began: false,
        }
    }

    /// Reads up to the event that ends the stream, and says how many bytes that took.
    pub(super) fn push(
        &mut self,
        bytes: &[u8],
        ask: &Ask,
        answer: &mut Answer,
    ) -> (usize, Option<Ending>) {
        let mut done = 0;
        while done < bytes.len() {
            let error_field = self.find_error_field(&bytes[done..]);
            let end = error_field.map_or(bytes.len(), |length| done + length);
            let mut rest = &bytes[done..end];
            if let Some(ending) = self.decode(&mut rest, ask, answer) {
                return (end - rest.len(), Some(ending));
            }
            if error_field.is_some() {
                self.decode(&mut &b"\nevent:error\ndata:"[..], ask, answer);
            }
            done = end;
        }
        (done, None)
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
            self.matched = match self.matched {
                _ if byte == b'\n' || byte == b'\r' => Some(0),
                Some(matched) if ERROR_FIELD[matched] == byte => Some(matched + 1),
                _ => None,
            };
            if self.matched == Some(ERROR_FIELD.len()) {
                self.matched = None;
                return Some(at);
            }
        }
    }

    fn decode(&mut self, bytes: &mut &[u8], ask: &Ask, answer: &mut Answer) -> Option<Ending> {
        loop {
            let ending = match self.decoder.next(bytes)? {
                Ok(SseEvent::Message(event)) => self.event(&event, ask, answer),
                Ok(SseEvent::Retry(_)) => None,
                Err(_) => Some(Ending::Broken(Cause::ResponseTooLarge)),
            };
            if ending.is_some() {
                return ending;
            }
        }
    }

    fn event(&mut self, event: &MessageEvent, ask: &Ask, answer: &mut Answer) -> Option<Ending> {
        self.began = true;
        let (name, data) = (event.event.trim(), event.data.trim());
        if name == "error" {
            return Some(Ending::Error(
                Box::new(Evidence::of_text(data)),
                Cause::InvalidResponse,
            ));
        }
        if data.is_empty() || name == "ping" {
            return None;
        }
        if data == "[DONE]" {
            let closes = matches!(self.dialect, Dialect::Chat);
            return Some(if closes {
                Ending::Whole
            } else {
                Ending::Broken(Cause::ResponseTruncated)
            });
        }
        let Ok(json @ Json::Object(_)) = parse(data) else {
            return Some(Ending::Broken(Cause::StreamInvalid));
        };
        error_in(&json).or_else(|| match &mut self.dialect {
            Dialect::Chat => chat::event(&json, ask, answer),
            Dialect::Responses(order) => order.event(json.text("type"), &json, ask, answer),
            Dialect::Messages(order) => order.event(name, &json, ask, answer),
        })
    }

    /// Reads a last event that lacks its blank line. One that was cut off is no sign of a bad stream.
    pub(super) fn flush(&mut self, ask: &Ask, answer: &mut Answer) -> Option<Ending> {
        let ending = self.decode(&mut &b"\n\n"[..], ask, answer);
        ending.filter(|ending| !matches!(ending, Ending::Broken(_)))
    }

    /// Whether the stream counts as whole without its closing event: a chat stream does at its finish reason.
    pub(super) fn finished(&self, answer: &Answer) -> bool {
        matches!(self.dialect, Dialect::Chat) && answer.stop.is_some()
    }

    pub(super) fn began(&self) -> bool {
        self.began
    }
}
