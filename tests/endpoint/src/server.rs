//! The sockets: a thread for each connection, playing the script.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    net::{Ipv4Addr, SocketAddr, TcpStream},
    sync::{Arc, Mutex, MutexGuard},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use serde_json::{Value, json};
use socket2::{Domain, SockRef, Socket, Type};

use crate::{
    healthy,
    script::{Fault, Reply, Request, Script},
};

/// Planted in every response's reason phrase and headers; it must never reach a client's output.
const CANARY: &str = "CANARY7f3a";

#[derive(Default)]
struct State {
    script: Script,
    connections: u64,
    /// Requests that have been read and not yet answered, and the most at one time.
    busy: [u64; 2],
    requests: Vec<Request>,
}

pub struct Endpoint {
    socket: Socket,
    tls: Option<Arc<ServerConfig>>,
    began: Instant,
    state: Mutex<State>,
}

impl Endpoint {
    pub fn start(script: Script, tls: Option<Arc<ServerConfig>>) -> Result<Arc<Self>> {
        let socket = Socket::new(Domain::IPV4, Type::STREAM, None)?;
        socket.set_reuse_address(script.port != 0)?;
        socket.bind(&SocketAddr::from((Ipv4Addr::LOCALHOST, script.port)).into())?;
        let closed = script.closed;
        let state = Mutex::new(State {
            script,
            ..State::default()
        });
        let endpoint = Arc::new(Self {
            socket,
            tls,
            began: Instant::now(),
            state,
        });
        if !closed {
            endpoint.open()?;
        }
        Ok(endpoint)
    }

    pub fn port(&self) -> Result<u16> {
        Ok(self
            .socket
            .local_addr()?
            .as_socket()
            .context("not an IP socket")?
            .port())
    }

    pub fn open(self: &Arc<Self>) -> Result<bool> {
        self.socket.listen(4096)?;
        let this = self.clone();
        thread::spawn(move || {
            while let Ok((socket, _)) = this.socket.accept() {
                let (serial, this) = (this.state().script.serial, this.clone());
                // A client that hangs up is what several cases ask for, so errors are dropped.
                let serving = thread::spawn(move || this.serve(&socket.into()));
                if serial {
                    drop(serving.join());
                }
            }
        });
        Ok(true)
    }

    pub fn log(&self) -> Value {
        let state = self.state();
        json!({ "connections": state.connections, "mostAtOnce": state.busy[1], "requests": state.requests })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no holder panics")
    }

    fn serve(&self, mut tcp: &TcpStream) -> Result<()> {
        tcp.set_nodelay(true)?;
        self.state().connections += 1;
        if self.state().script.proxy {
            // One byte at a time, so that nothing of the tunnel is read with the CONNECT.
            let connect = self.read(&mut BufReader::with_capacity(1, tcp))?;
            let refusal = self.state().script.take(&connect, |reply| reply.connect);
            if let Some(refusal) = refusal {
                return play(&refusal, &connect, &mut tcp.try_clone()?, tcp).map(drop);
            }
            tcp.write_all(b"HTTP/1.1 200 Connection established\r\n\r\n")?;
        }
        let early = |reply: &Reply| matches!(reply.fault, Some(Fault::Banner | Fault::Handshake));
        let early = self.state().script.take(&Request::default(), early);
        match (early, &self.tls) {
            (Some(early), _) => {
                play(&early, &Request::default(), &mut tcp.try_clone()?, tcp).map(drop)
            }
            (None, Some(tls)) => self.converse(
                StreamOwned::new(ServerConnection::new(tls.clone())?, tcp),
                tcp,
            ),
            (None, None) => self.converse(tcp, tcp),
        }
    }

    fn converse(&self, stream: impl Read + Write, tcp: &TcpStream) -> Result<()> {
        let mut stream = BufReader::new(stream);
        loop {
            let request = self.read(&mut stream)?;
            let reply = {
                let State { script, busy, .. } = &mut *self.state();
                *busy = [busy[0] + 1, busy[1].max(busy[0] + 1)];
                let by_model = request.body["model"]
                    .as_str()
                    .and_then(|model| script.models.get(model))
                    .cloned();
                by_model
                    .or_else(|| script.take(&request, |_| true))
                    .unwrap_or_default()
            };
            if reply.delay_ms > 0 {
                thread::sleep(Duration::from_millis(reply.delay_ms));
            }
            self.state().busy[0] -= 1;
            if !play(&reply, &request, stream.get_mut(), tcp)? {
                return Ok(());
            }
        }
    }

    fn read(&self, stream: &mut impl BufRead) -> Result<Request> {
        let mut head = Vec::new();
        while !head.ends_with(b"\r\n\r\n") {
            ensure!(stream.read_until(b'\n', &mut head)? > 0, "the client left");
        }
        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut parsed = httparse::Request::new(&mut headers);
        parsed.parse(&head)?;
        let mut request = Request {
            method: parsed.method.unwrap_or_default().to_owned(),
            path: parsed.path.unwrap_or_default().to_owned(),
            at_ms: self.began.elapsed().as_millis() as u64,
            ..Request::default()
        };
        for header in parsed.headers {
            let value = request
                .headers
                .entry(header.name.to_ascii_lowercase())
                .or_default();
            *value += &[
                if value.is_empty() { "" } else { ", " },
                &String::from_utf8_lossy(header.value),
            ]
            .concat();
        }
        let mut body = vec![
            0;
            request
                .headers
                .get("content-length")
                .map_or(Ok(0), |length| length.parse())?
        ];
        stream.read_exact(&mut body)?;
        request.body = serde_json::from_slice(&body).unwrap_or_default();
        let mut state = self.state();
        if !state.script.quiet {
            state.requests.push(request.clone());
        }
        Ok(request)
    }
}

/// Sends a reply, and says whether the connection can take another request.
fn play(
    reply: &Reply,
    request: &Request,
    out: &mut impl Write,
    mut tcp: &TcpStream,
) -> Result<bool> {
    let (kind, body) = match (&reply.body_file, &reply.body) {
        (Some(path), _) => ("application/json", std::fs::read(path)?),
        (_, Value::Null) if reply.status.is_some() || reply.fault == Some(Fault::Handshake) => {
            ("text/plain", Vec::new())
        }
        (_, Value::Null) => {
            let (kind, body) = healthy::answer(request);
            (kind, body.into())
        }
        (_, Value::String(text)) => (
            if text.starts_with('<') {
                "text/html"
            } else {
                "text/plain"
            },
            text.clone().into(),
        ),
        (_, json) => ("application/json", json.to_string().into()),
    };
    let head = |framing: &str| {
        let mut headers = reply.headers.clone();
        headers
            .entry("content-type".to_owned())
            .or_insert_with(|| kind.to_owned());
        let headers: String = headers
            .iter()
            .map(|(name, value)| format!("{name}: {value}\r\n"))
            .collect();
        format!(
            "HTTP/1.1 {} {CANARY}\r\nx-request-id: {CANARY}\r\n{headers}{framing}\r\n\r\n",
            reply.status.unwrap_or(200)
        )
    };
    let sized =
        |length: usize| [head(&format!("content-length: {length}")).as_bytes(), &body].concat();
    let unframed = || [head("connection: close").as_bytes(), &body].concat();
    let chunk =
        |bytes: &[u8]| [format!("{:x}\r\n", bytes.len()).as_bytes(), bytes, b"\r\n"].concat();
    let chunked = || head("transfer-encoding: chunked").into_bytes();
    let mut send = |bytes: &[u8]| out.write_all(bytes).and_then(|()| out.flush());
    let reset = || SockRef::from(tcp).set_linger(Some(Duration::ZERO));

    let Some(fault) = reply.fault else {
        return Ok(send(&sized(body.len())).is_ok());
    };
    match fault {
        Fault::Close | Fault::Hang => {}
        Fault::Reset => reset()?,
        Fault::Raw | Fault::Banner => send(&body)?,
        Fault::Handshake if tcp.peek(&mut [0])? > 0 && body.is_empty() => reset()?,
        Fault::Handshake => send(&body)?,
        Fault::Short => send(&sized(body.len() + 500))?,
        Fault::ShortReset => {
            send(&sized(body.len() + 500))?;
            // A reset throws away what the client has not read yet.
            thread::sleep(Duration::from_millis(200));
            reset()?;
        }
        Fault::CutChunks => send(&[chunked(), chunk(&body)].concat())?,
        Fault::Unframed | Fault::Linger => send(&unframed())?,
        Fault::HangUp => send(&sized(body.len()))?,
        Fault::Drip => {
            send(&unframed())?;
            while send(&body).is_ok() {
                thread::sleep(Duration::from_millis(50));
            }
        }
        Fault::Endless => {
            send(&unframed())?;
            while send(&[b'x'; 1 << 16]).is_ok() {}
        }
        Fault::Bytewise => {
            send(&chunked())?;
            body.iter().try_for_each(|&byte| send(&chunk(&[byte])))?;
            send(&chunk(&[]))?;
        }
    }
    let stays_open = matches!(fault, Fault::Hang | Fault::Linger | Fault::Banner);
    if stays_open || (fault == Fault::Handshake && !body.is_empty()) {
        io::copy(&mut tcp, &mut io::sink())?;
    }
    Ok(false)
}
