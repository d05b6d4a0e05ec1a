//! Reading one response, from its head to its finding.

use super::{
    Ending, Finding, Head, MAX_DOCUMENT_BYTES, MAX_STREAM_BYTES,
    answer::Answer,
    chat, delay,
    evidence::{self, Evidence},
    messages, responses, rules,
    stream::Stream,
};
use crate::{Api, Ask, Cause, Fault, json::parse};

/// How long to go on reading once the outcome is all but known.
const PATIENCE_MS: u64 = 1000;
const BOM: &[u8] = "\u{feff}".as_bytes();

#[derive(Clone)]
enum Body {
    /// Only padding has come, which some providers send while they work.
    Blank,
    Document(Vec<u8>),
    Stream(Box<Stream>),
}

/// Reads one response in bounded memory. Its finding does not depend on where the chunks are cut.
#[derive(Clone)]
pub(crate) struct Reader {
    head: Head,
    head_at: u64,
    body: Body,
    bytes: usize,
    answer: Answer,
    first_token_at: Option<u64>,
    /// When a stream was last seen to reach its finish reason, short of its closing event.
    finished_at: Option<u64>,
}

impl Reader {
    pub(crate) fn new(head: Head, now: u64) -> Self {
        let body = if head.may_answer() {
            Body::Blank
        } else {
            Body::Document(Vec::new())
        };
        let answer = Answer::default();
        Self {
            head,
            head_at: now,
            body,
            bytes: 0,
            answer,
            first_token_at: None,
            finished_at: None,
        }
    }

    /// When to stop waiting for an error's body, or for the `[DONE]` after a finished answer.
    pub(crate) fn patience(&self) -> Option<u64> {
        let since = if self.head.may_answer() {
            self.finished_at
        } else {
            Some(self.head_at)
        };
        since.map(|since| since.saturating_add(PATIENCE_MS))
    }

    pub(crate) fn push(&mut self, ask: &Ask, mut bytes: &[u8], now: u64) -> Option<Finding> {
        if matches!(self.body, Body::Blank) {
            let padding = bytes
                .iter()
                .take_while(|byte| byte.is_ascii_whitespace() || BOM.contains(byte))
                .count();
            let limit = if self.labelled_stream() {
                MAX_STREAM_BYTES
            } else {
                MAX_DOCUMENT_BYTES
            };
            if self.bytes + padding > limit {
                return Some(self.too_large(ask, limit));
            }
            self.bytes += padding;
            bytes = &bytes[padding..];
            // Gateways mislabel bodies, so the first byte decides: a comment, `data`, `event`, `id` or `retry`.
            self.body = match bytes.first()? {
                b':' | b'd' | b'e' | b'i' | b'r' => Body::Stream(Box::new(Stream::new(ask.api))),
                _ => Body::Document(Vec::new()),
            };
        }

        let limit = if matches!(self.body, Body::Stream(_)) {
            MAX_STREAM_BYTES
        } else {
            MAX_DOCUMENT_BYTES
        };
        let (allowed, excess) = bytes.split_at(bytes.len().min(limit.saturating_sub(self.bytes)));
        if let Body::Stream(stream) = &mut self.body {
            let (used, ending) = stream.push(allowed, ask, &mut self.answer);
            self.bytes += used;
            self.note_times(ask, now);
            if let Some(ending) = ending {
                return Some(self.conclude(ask, ending));
            }
        } else if let Body::Document(document) = &mut self.body {
            document.extend_from_slice(allowed);
            self.bytes += allowed.len();
        }
        match excess {
            [] => None,
            _ if self.head.may_answer() => Some(self.too_large(ask, limit)),
            _ => Some(self.finish(ask, None, now)),
        }
    }

    /// Judges what has come, now that nothing more will.
    pub(crate) fn finish(&mut self, ask: &Ask, fault: Option<Fault>, now: u64) -> Finding {
        let ending = match (std::mem::replace(&mut self.body, Body::Blank), fault) {
            (Body::Document(bytes), _) if !self.head.may_answer() => {
                Ending::Error(Box::new(Evidence::of_body(&bytes)), Cause::InvalidResponse)
            }
            (Body::Stream(mut stream), _) => {
                let ending = stream.flush(ask, &mut self.answer);
                self.note_times(ask, now);
                match (ending, fault) {
                    (Some(ending), _) => ending,
                    _ if stream.finished(&self.answer) => Ending::Whole,
                    (_, Some(fault)) => Ending::Broken(fault.cause(false)),
                    _ if stream.began() || self.labelled_stream() => {
                        Ending::Broken(Cause::ResponseTruncated)
                    }
                    _ => Ending::Broken(self.unreadable(ask, "")),
                }
            }
            (_, Some(fault)) => Ending::Broken(fault.cause(false)),
            (Body::Document(bytes), None) => {
                self.read_document(ask, &String::from_utf8_lossy(&bytes))
            }
            (Body::Blank, None) if self.labelled_stream() => {
                Ending::Broken(Cause::ResponseTruncated)
            }
            (Body::Blank, None) => Ending::Broken(Cause::EmptyAnswer),
        };
        self.conclude(ask, ending)
    }

    fn labelled_stream(&self) -> bool {
        self.head.header_has("content-type", "text/event-stream")
    }

    fn note_times(&mut self, ask: &Ask, now: u64) {
        if self.answer.began() {
            self.first_token_at.get_or_insert(now);
        }
        let finished =
            ask.api == Api::Chat && self.answer.stop.is_some() && self.answer.is_given(ask);
        self.finished_at = finished.then(|| self.finished_at.unwrap_or(now));
    }

    fn read_document(&mut self, ask: &Ask, text: &str) -> Ending {
        let json = match parse(text) {
            Ok(json) => json,
            Err(error) => {
                // Where only the close ends a body, broken-off JSON is the one sign of a cut.
                let cut = error.cut && !self.head.is_framed();
                return Ending::Broken(if cut {
                    Cause::ResponseTruncated
                } else {
                    self.unreadable(ask, text)
                });
            }
        };
        let ending = evidence::error_in(&json).unwrap_or_else(|| match ask.api {
            Api::Chat => chat::read(&json, ask, &mut self.answer),
            Api::Responses => responses::read(&json, ask, &mut self.answer),
            Api::Messages => messages::read(&json, ask, &mut self.answer),
        });
        match ending {
            Ending::Whole if ask.stream => Ending::Broken(Cause::StreamInvalid),
            other => other,
        }
    }

    fn unreadable(&self, ask: &Ask, text: &str) -> Cause {
        let page = text.starts_with('<')
            || (self.head.header_has("content-type", "html") && !text.starts_with('{'));
        match (page, ask.stream) {
            (true, _) => Cause::WrongUrl,
            (false, true) => Cause::StreamInvalid,
            (false, false) => Cause::InvalidResponse,
        }
    }

    fn too_large(&mut self, ask: &Ask, limit: usize) -> Finding {
        self.bytes = limit + 1;
        self.conclude(ask, Ending::Broken(Cause::ResponseTooLarge))
    }

    fn conclude(&self, ask: &Ask, ending: Ending) -> Finding {
        let judge = |evidence: &Evidence, fallback| {
            rules::judge(&self.head, evidence, Some(ask.api), fallback)
        };
        let (mut finding, evidence) = match ending {
            Ending::Whole => (self.answer.judge(ask), Box::default()),
            Ending::Error(evidence, fallback) => (judge(&evidence, fallback), evidence),
            Ending::Broken(cause) => (judge(&Evidence::default(), cause), Box::default()),
        };
        if let Some(cause) = finding.cause {
            finding.server_delay_ms = delay::named(&self.head, &evidence, cause);
            finding.declined = self.head.header_has("x-should-retry", "false");
        }
        let (status, first_token_at) = (Some(self.head.status), self.first_token_at);
        Finding {
            status,
            bytes: self.bytes as u32,
            first_token_at,
            ..finding
        }
    }
}
