//! What an endpoint is told to do.

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::certificates::Leaf;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Script {
    /// Played in order; after the last, the endpoint is healthy.
    pub replies: VecDeque<Reply>,
    /// Replies for every request whose model is the key.
    pub models: BTreeMap<String, Reply>,
    pub tls: Option<Leaf>,
    /// Act as a proxy too: take a CONNECT, then be the endpoint inside the tunnel.
    pub proxy: bool,
    /// Bind the port, but refuse connections until it is opened.
    pub closed: bool,
    /// The port to bind; by default any.
    pub port: u16,
    /// Serve one connection to its end before accepting the next.
    pub serial: bool,
    /// Keep no log of requests.
    pub quiet: bool,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Reply {
    /// With none, the status and body are a healthy server's.
    pub status: Option<u16>,
    pub headers: BTreeMap<String, String>,
    /// A string as it is, any other value as JSON.
    pub body: Value,
    /// Bytes to send in place of `body`, from this file.
    pub body_file: Option<String>,
    /// Compress the body.
    pub gzip: bool,
    pub fault: Option<Fault>,
    /// This is the proxy's answer to CONNECT.
    pub connect: bool,
    pub delay_ms: u64,
    /// Never move on to the next reply.
    pub forever: bool,
    /// Stay for every request that comes this soon after the start.
    pub until_ms: Option<u64>,
    /// Stay for every request whose token cap is below this.
    pub below_cap: Option<u64>,
    /// Stay for every request that has this field.
    pub with_field: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Fault {
    /// Close with no reply.
    Close,
    /// Reset with no reply.
    Reset,
    /// Send nothing, ever.
    Hang,
    /// Send the body with no head.
    Raw,
    /// Send the body on connecting, without waiting for a request or a handshake.
    Banner,
    /// Send nothing, not even a handshake.
    Mute,
    /// Read the ClientHello, then send the body raw or, with none, reset.
    Handshake,
    /// Promise more bytes than are sent, then close.
    Short,
    /// Promise more bytes than are sent, then reset.
    ShortReset,
    /// Send one chunk of a chunked body, then close.
    CutChunks,
    /// End the body by closing, with no TLS close_notify.
    Unframed,
    /// Send the body, and keep the connection open.
    Linger,
    /// Send the body again and again, slowly.
    Drip,
    /// Send the body, then filler as fast as it is read.
    Endless,
    /// Send the body one byte to a chunk.
    Bytewise,
    /// Send a whole reply that allows another request, then close all the same.
    HangUp,
    /// Send a whole reply and, a moment later, a healthy one that nobody asked for.
    Stray,
}

impl Reply {
    /// Whether it is played as soon as a connection is open.
    pub fn is_early(&self) -> bool {
        matches!(
            self.fault,
            Some(Fault::Banner | Fault::Mute | Fault::Handshake)
        )
    }
}

#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Request {
    pub method: String,
    pub path: String,
    pub headers: BTreeMap<String, String>,
    pub body: Value,
    pub at_ms: u64,
}

impl Script {
    /// The next reply, if `wanted` takes it for this stage of the connection.
    pub fn take(&mut self, request: &Request, wanted: impl Fn(&Reply) -> bool) -> Option<Reply> {
        let reply = self.replies.front().filter(|reply| wanted(reply))?;
        let caps = ["max_tokens", "max_completion_tokens", "max_output_tokens"];
        let cap = caps
            .iter()
            .find_map(|field| request.body[field].as_u64())
            .unwrap_or(0);
        let conditions = [
            reply.forever.then_some(true),
            reply.until_ms.map(|until| request.at_ms < until),
            reply.below_cap.map(|below| cap < below),
            reply
                .with_field
                .as_ref()
                .map(|field| !request.body[field].is_null()),
        ];
        match conditions.into_iter().flatten().next() {
            Some(true) => Some(reply.clone()),
            Some(false) => self
                .replies
                .pop_front()
                .and_then(|_| self.take(request, wanted)),
            None => self.replies.pop_front(),
        }
    }
}
