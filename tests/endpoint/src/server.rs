//! The sockets: a thread for each connection, playing the script.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::{Ipv4Addr, SocketAddr, TcpStream},
    sync::{Arc, Mutex, MutexGuard},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use serde_json::{Value, json};
use socket2::{Domain, Socket, Type};

use crate::{
    reply::{Afterwards, play},
    script::{Reply, Request, Script},
};

#[derive(Default)]
struct State {
    script: Script,
    connections: u64,
    /// Requests that have been read and not yet answered.
    busy: u64,
    most_at_once: u64,
    requests: Vec<Request>,
}

impl State {
    fn reply_to(&mut self, request: &Request) -> Reply {
        self.busy += 1;
        self.most_at_once = self.most_at_once.max(self.busy);
        let model = request.body["model"].as_str().unwrap_or_default();
        let by_model = self.script.models.get(model).cloned();
        by_model
            .or_else(|| self.script.take(request, |_| true))
            .unwrap_or_default()
    }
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
        json!({ "connections": state.connections, "mostAtOnce": state.most_at_once, "requests": state.requests })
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
        let early = self
            .state()
            .script
            .take(&Request::default(), Reply::is_early);
        match (early, &self.tls) {
            (Some(early), _) => {
                thread::sleep(Duration::from_millis(early.delay_ms));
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
            let reply = self.state().reply_to(&request);
            thread::sleep(Duration::from_millis(reply.delay_ms));
            self.state().busy -= 1;
            if play(&reply, &request, stream.get_mut(), tcp)? == Afterwards::Close {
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
