//! A response's body, a piece at a time.

use std::io;

use async_compression::tokio::bufread::GzipDecoder;
use futures_util::{
    Stream, StreamExt, TryStreamExt,
    stream::{self, BoxStream},
};
use hyper::body::Bytes;
use policy_core::{Failure, Fault, Head};
use reqwest::Response;
use tokio::time::{Instant, timeout_at};
use tokio_util::io::{ReaderStream, StreamReader};

use crate::{descriptors::Slot, fault};

/// The rest of a response. Dropping it closes the connection.
pub(crate) struct Body {
    pieces: BoxStream<'static, io::Result<Bytes>>,
    _slot: Slot,
}

impl Body {
    /// reqwest's own gzip would hide `Content-Length`, and a body that is cut short of it would pass.
    pub(crate) fn new(response: Response, head: &Head, slot: Slot) -> Self {
        let sent = as_sent(response, head.is_framed());
        let pieces = if head.is_gzip() {
            inflated(sent).boxed()
        } else {
            sent.boxed()
        };
        Self {
            pieces,
            _slot: slot,
        }
    }

    /// The next bytes, or `None` at the end.
    pub(crate) async fn next(&mut self, deadline: Instant) -> Result<Option<Bytes>, Failure> {
        let piece = timeout_at(deadline, self.pieces.try_next()).await;
        let piece = piece.map_err(|_| Fault::Timeout)?;
        piece.map_err(|error| fault::of_body(&error).into())
    }
}

fn as_sent(response: Response, is_framed: bool) -> impl Stream<Item = io::Result<Bytes>> {
    stream::try_unfold(response, move |mut response| async move {
        match response.chunk().await {
            Ok(bytes) => Ok(bytes.map(|bytes| (bytes, response))),
            // Many servers end a body of no stated length by closing, with no TLS close_notify.
            Err(error) if !is_framed && fault::of_body(&error) == Fault::Truncated => Ok(None),
            Err(error) => Err(io::Error::other(error)),
        }
    })
}

fn inflated(sent: impl Stream<Item = io::Result<Bytes>>) -> impl Stream<Item = io::Result<Bytes>> {
    let mut decoder = GzipDecoder::new(StreamReader::new(sent));
    // This reads on to the body's end, where a cut would show.
    decoder.multiple_members(true);
    ReaderStream::new(decoder)
}
