//! One scripted reply as bytes on a connection, with its fault.

use std::{
    fs,
    io::{self, Write},
    net::TcpStream,
    thread,
    time::Duration,
};

use anyhow::Result;
use flate2::{Compression, write::GzEncoder};
use serde_json::Value;
use socket2::SockRef;

use crate::{
    healthy,
    script::{Fault, Reply, Request},
};

/// Planted in every response's reason phrase and headers; it must never reach a client's output.
const CANARY: &str = "CANARY7f3a";

/// What becomes of the connection.
#[derive(PartialEq)]
pub enum Afterwards {
    NextRequest,
    Close,
}

/// Sends a reply on `out`, which is `tcp` or TLS on it.
pub fn play(
    reply: &Reply,
    request: &Request,
    out: &mut impl Write,
    mut tcp: &TcpStream,
) -> Result<Afterwards> {
    let response = Response::new(reply, request)?;
    let body = &response.body;
    let mut send = |bytes: &[u8]| out.write_all(bytes).and_then(|()| out.flush());
    let reset = || SockRef::from(tcp).set_linger(Some(Duration::ZERO));

    let Some(fault) = reply.fault else {
        send(&response.whole())?;
        return Ok(Afterwards::NextRequest);
    };
    match fault {
        Fault::Close | Fault::Hang | Fault::Mute => {}
        Fault::Reset => reset()?,
        Fault::Raw | Fault::Banner => send(body)?,
        Fault::Handshake => {
            tcp.peek(&mut [0])?;
            if body.is_empty() {
                reset()?;
                return Ok(Afterwards::Close);
            }
            send(body)?;
        }
        Fault::Short => send(&response.short())?,
        Fault::ShortReset => {
            send(&response.short())?;
            // A reset throws away what the client has not read yet.
            thread::sleep(Duration::from_millis(200));
            reset()?;
        }
        Fault::CutChunks => send(&[response.chunked_head(), chunk(body)].concat())?,
        Fault::Unframed | Fault::Linger => send(&response.unframed())?,
        Fault::HangUp => send(&response.whole())?,
        Fault::Stray => {
            send(&response.whole())?;
            thread::sleep(Duration::from_millis(20));
            send(&Response::new(&Reply::default(), request)?.whole())?;
        }
        Fault::Drip => {
            send(&response.unframed())?;
            while send(body).is_ok() {
                thread::sleep(Duration::from_millis(50));
            }
        }
        Fault::Endless => {
            send(&response.unframed())?;
            while send(&[b'x'; 1 << 16]).is_ok() {}
        }
        Fault::Bytewise => {
            send(&response.chunked_head())?;
            body.iter().try_for_each(|&byte| send(&chunk(&[byte])))?;
            send(&chunk(&[]))?;
        }
    }
    if reply.is_early() || matches!(fault, Fault::Hang | Fault::Linger | Fault::Stray) {
        // Stay open until the client leaves.
        io::copy(&mut tcp, &mut io::sink())?;
    }
    Ok(Afterwards::Close)
}

struct Response {
    /// The status line and the headers, less the one that frames the body.
    head: String,
    body: Vec<u8>,
}

impl Response {
    fn new(reply: &Reply, request: &Request) -> Result<Self> {
        let (content_type, mut body) = content(reply, request)?;
        let mut headers = reply.headers.clone();
        headers
            .entry("content-type".into())
            .or_insert(content_type.into());
        if reply.gzip {
            headers.insert("content-encoding".into(), "gzip".into());
            body = compress(&body, reply.fault)?;
        }
        let status = reply.status.unwrap_or(200);
        let mut head = format!("HTTP/1.1 {status} {CANARY}\r\nx-request-id: {CANARY}\r\n");
        for (name, value) in headers {
            head += &format!("{name}: {value}\r\n");
        }
        Ok(Self { head, body })
    }

    fn framed(&self, framing: &str, body: &[u8]) -> Vec<u8> {
        [self.head.as_bytes(), framing.as_bytes(), b"\r\n\r\n", body].concat()
    }

    fn whole(&self) -> Vec<u8> {
        let length = self.body.len();
        self.framed(&format!("content-length: {length}"), &self.body)
    }

    fn short(&self) -> Vec<u8> {
        let length = self.body.len() + 500;
        self.framed(&format!("content-length: {length}"), &self.body)
    }

    fn unframed(&self) -> Vec<u8> {
        self.framed("connection: close", &self.body)
    }

    fn chunked_head(&self) -> Vec<u8> {
        self.framed("transfer-encoding: chunked", &[])
    }
}

/// The content type and the body.
fn content(reply: &Reply, request: &Request) -> Result<(&'static str, Vec<u8>)> {
    if let Some(path) = &reply.body_file {
        return Ok(("application/json", fs::read(path)?));
    }
    let (content_type, text) = match &reply.body {
        Value::Null if reply.status.is_some() || reply.is_early() => ("text/plain", String::new()),
        Value::Null => healthy::answer(request),
        Value::String(text) if text.starts_with('<') => ("text/html", text.clone()),
        Value::String(text) => ("text/plain", text.clone()),
        json => ("application/json", json.to_string()),
    };
    Ok((content_type, text.into()))
}

/// A body that lingers is flushed but not finished, as a compressing proxy sends a live stream.
fn compress(body: &[u8], fault: Option<Fault>) -> io::Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(body)?;
    if fault == Some(Fault::Linger) {
        encoder.flush()?;
        return Ok(encoder.get_ref().clone());
    }
    encoder.finish()
}

fn chunk(bytes: &[u8]) -> Vec<u8> {
    [format!("{:x}\r\n", bytes.len()).as_bytes(), bytes, b"\r\n"].concat()
}
