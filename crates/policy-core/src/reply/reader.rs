//! Reading one response, from its head to what came of it.

use serde_json::Value;

use super::{
    MAX_DOCUMENT_BYTES, MAX_STREAM_BYTES, Reading, Response,
    error::{Trouble, error_in},
    judge::Expectation,
    stream::Stream,
};
use crate::{
    diagnose::{Cause, Defect, Detail, Evidence, Failure, Fault, Problem, rules},
    dialect::{
        StreamState,
        clients::{EVERYONE, Finding, NODE, VERCEL},
    },
    http::Head,
    json::{parse_list, parse_reply},
};

/// How long to go on reading once the outcome is all but known.
const PATIENCE_MS: u64 = 1000;
/// How long a strict check waits for the body to end after the answer has.
const STRICT_PATIENCE_MS: u64 = 3000;
const BOM: &[u8] = "\u{feff}".as_bytes();

#[derive(Clone)]
enum Body {
    /// Only padding has come, which some providers send while they work.
    Blank,
    Document(Vec<u8>),
    Stream(Box<Stream>),
}

/// Reads one response in bounded memory. Its result does not depend on where the chunks are cut.
/// Every time is in milliseconds since the request began.
#[derive(Clone)]
pub(crate) struct Reader {
    reading: Reading,
    head: Head,
    body: Body,
    bytes: usize,
    has_byte_order_mark: bool,
    first_token_ms: Option<u64>,
    /// Since when the outcome has been all but known.
    settled_at: Option<u64>,
}

impl Reader {
    pub fn new(reading: Reading, head: Head, now: u64) -> Self {
        Self {
            settled_at: (!head.is_success()).then_some(now),
            reading,
            head,
            body: Body::Blank,
            bytes: 0,
            has_byte_order_mark: false,
            first_token_ms: None,
        }
    }

    /// When to stop waiting for an error's body, or for the `[DONE]` after a finished answer.
    pub fn patience(&self) -> Option<u64> {
        let is_strict = matches!(&self.body, Body::Stream(stream) if stream.expectation.strict);
        let patience = if is_strict {
            STRICT_PATIENCE_MS
        } else {
            PATIENCE_MS
        };
        self.settled_at.map(|since| since.saturating_add(patience))
    }

    /// Takes more of the body, and gives the response once no more is needed.
    pub fn push(&mut self, bytes: &[u8], now: u64) -> Option<Response> {
        if matches!(self.reading, Reading::Status) && self.head.is_success() {
            return Some(self.conclude(Ok(Response::default())));
        }
        let bytes = self.skip_padding(bytes);
        let room = self.limit().saturating_sub(self.bytes);
        let (allowed, excess) = bytes.split_at(bytes.len().min(room));
        match &mut self.body {
            Body::Blank => {}
            Body::Document(document) => {
                document.extend_from_slice(allowed);
                self.bytes += allowed.len();
            }
            Body::Stream(stream) => {
                let pieces_before = stream.notes.pieces;
                self.bytes += stream.push(allowed);
                if stream.is_over() {
                    return Some(self.finish(None, now));
                }
                let is_answered = stream.is_answered();
                let is_news = stream.notes.pieces > pieces_before;
                self.settled_at =
                    is_answered.then(|| self.settled_at.filter(|_| !is_news).unwrap_or(now));
                if is_news {
                    self.first_token_ms.get_or_insert(now);
                }
            }
        }
        if excess.is_empty() && self.bytes <= self.limit() {
            return None;
        }
        if !self.head.is_success() {
            return Some(self.finish(None, now));
        }
        self.bytes = self.limit() + 1;
        Some(self.conclude(Err(Trouble::untold(Cause::ResponseTooLarge))))
    }

    /// Judges what has come, now that nothing more will.
    pub fn finish(&mut self, fault: Option<Fault>, now: u64) -> Response {
        let broken = fault.map(|fault| Trouble::untold(Failure::from(fault)));
        // A timeout before the patience is spent is the attempt's own, and no sign of a stream left open.
        let is_unended = match fault {
            Some(Fault::Timeout) => self.patience().is_some_and(|until| now >= until),
            other => other.is_some(),
        };
        if let Body::Stream(stream) = &mut self.body
            && stream.expectation.strict
            && is_unended
        {
            stream.notes.defect(Defect::StreamNotEnded, NODE | VERCEL);
        }
        let result = match std::mem::replace(&mut self.body, Body::Blank) {
            Body::Stream(stream) => self.finish_stream(*stream, broken, now),
            Body::Document(bytes) => self.finish_document(&bytes, broken),
            Body::Blank => self.finish_document(&[], broken),
        };
        self.conclude(result)
    }

    fn limit(&self) -> usize {
        let is_long = match (&self.body, &self.reading) {
            (Body::Stream(_), _) | (_, Reading::Json) => true,
            (Body::Blank, _) => self.is_labelled_stream(),
            (Body::Document(_), _) => false,
        };
        if is_long && self.head.is_success() {
            MAX_STREAM_BYTES
        } else {
            MAX_DOCUMENT_BYTES
        }
    }

    fn is_labelled_stream(&self) -> bool {
        self.head.header_has("content-type", "text/event-stream")
    }

    /// Gateways mislabel bodies, so the first byte after the padding tells a stream from a document.
    fn skip_padding<'a>(&mut self, bytes: &'a [u8]) -> &'a [u8] {
        if !matches!(self.body, Body::Blank) {
            return bytes;
        }
        let is_padding = |byte: &&u8| byte.is_ascii_whitespace() || BOM.contains(byte);
        let (padding, rest) = bytes.split_at(bytes.iter().take_while(is_padding).count());
        self.bytes = (self.bytes + padding.len()).min(self.limit() + 1);
        self.has_byte_order_mark |= padding.contains(&BOM[0]);
        let Some(first) = rest.first().filter(|_| self.bytes <= self.limit()) else {
            return rest;
        };
        // A stream starts with a comment, `data`, `event`, `id` or `retry`.
        let is_stream = self.head.is_success() && b":deir".contains(first);
        self.body = match &self.reading {
            Reading::Turn(expectation) if is_stream => {
                let mut stream = Stream::new(expectation.clone());
                if self.has_byte_order_mark {
                    stream.note_byte_order_mark();
                }
                Body::Stream(Box::new(stream))
            }
            _ => Body::Document(Vec::new()),
        };
        rest
    }

    fn finish_stream(
        &mut self,
        mut stream: Stream,
        broken: Option<Trouble>,
        now: u64,
    ) -> Result<Response, Trouble> {
        stream.flush();
        if stream.notes.pieces > 0 {
            self.first_token_ms.get_or_insert(now);
        }
        if let Some(trouble) = stream.trouble.take() {
            return Err(trouble);
        }
        if stream.state != StreamState::Open {
            return stream.judge();
        }
        let is_stream = stream.has_events || self.is_labelled_stream();
        let ended_early = if is_stream {
            Cause::ResponseTruncated.into()
        } else {
            self.unreadable("")
        };
        Err(broken.unwrap_or(Trouble::untold(ended_early)))
    }

    fn finish_document(&self, bytes: &[u8], broken: Option<Trouble>) -> Result<Response, Trouble> {
        if !self.head.is_success() {
            return Err(Trouble::told(
                Evidence::of_body(bytes),
                Cause::InvalidResponse,
            ));
        }
        if let Some(trouble) = broken {
            return Err(trouble);
        }
        if bytes.is_empty() && self.is_labelled_stream() {
            return Err(Trouble::untold(Cause::ResponseTruncated));
        }
        if bytes.is_empty() {
            return Err(Trouble::untold(Problem::new(
                Cause::EmptyAnswer,
                Detail::EmptyBody,
            )));
        }
        let json = self
            .parse(&String::from_utf8_lossy(bytes))
            .map_err(Trouble::untold)?;
        if let Some(trouble) = error_in(&json) {
            return Err(trouble);
        }
        match &self.reading {
            Reading::Turn(expectation) => judge_document(expectation, &json),
            Reading::Json | Reading::Status => Ok(Response {
                json,
                ..Response::default()
            }),
        }
    }

    fn parse(&self, text: &str) -> Result<Value, Problem> {
        let parsed = match self.reading {
            Reading::Json => parse_list(text),
            Reading::Turn(_) | Reading::Status => parse_reply(text),
        };
        parsed.map_err(|error| {
            // Where only the close ends a body, broken-off JSON is the one sign of a cut.
            if error.is_eof() && text.starts_with(['{', '[']) && !self.head.is_framed() {
                Cause::ResponseTruncated.into()
            } else if error.is_data() {
                Problem::new(Cause::ResponseTooLarge, Detail::ListTooLong)
            } else {
                self.unreadable(text)
            }
        })
    }

    fn unreadable(&self, text: &str) -> Problem {
        let is_labelled_page =
            self.head.header_has("content-type", "html") && !text.starts_with('{');
        if text.starts_with('<') || is_labelled_page {
            return Problem::new(Cause::WrongUrl, Detail::WebPage);
        }
        match &self.reading {
            Reading::Turn(Expectation { stream: true, .. }) => Defect::NotStreamed.into(),
            _ => Problem::new(Cause::InvalidResponse, Detail::NotThisApi),
        }
    }

    fn conclude(&self, result: Result<Response, Trouble>) -> Response {
        let head = &self.head;
        let response = match result {
            Ok(response) => Response {
                problem: response
                    .problem
                    .map(|found| rules::with_head(found, head, &Evidence::default())),
                ..response
            },
            Err(trouble) => rules::judge(head, &trouble.evidence, trouble.fallback).into(),
        };
        Response {
            head: Some(head.clone()),
            bytes: self.bytes as u32,
            first_token_ms: self.first_token_ms,
            ..response
        }
    }
}

fn judge_document(expectation: &Expectation, json: &Value) -> Result<Response, Trouble> {
    let turn = expectation.api.dialect().read(json);
    let turn = turn.map_err(|problem| Trouble::told(Evidence::of_json(json), problem))?;
    if !expectation.stream {
        return Ok(expectation.judge(turn, &[]));
    }
    if expectation.ends_at(Defect::NotStreamed) {
        return Err(Trouble::untold(Defect::NotStreamed));
    }
    let finding = Finding {
        defect: Defect::NotStreamed,
        breaks: EVERYONE,
    };
    Ok(expectation.judge(turn, &[finding]))
}
