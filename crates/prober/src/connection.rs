//! HTTP/1.1 on one open stream. It makes progress only while it is awaited, and closes when it is dropped.

use std::{
    future::poll_fn,
    io,
    pin::{Pin, pin},
    task::{Context, Poll},
    time::{Duration, Instant},
};

use futures_util::FutureExt;
use hyper::{
    Request, Response,
    body::{Body, Bytes, Incoming},
    client::conn::http1::{Builder, SendRequest},
};
use hyper_util::rt::TokioIo;
use policy_core::Fault;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};

use crate::fault;

pub(crate) trait Duplex: AsyncRead + AsyncWrite + Send + Unpin {}

impl<T: AsyncRead + AsyncWrite + Send + Unpin> Duplex for T {}

/// A socket, or TLS or a tunnel on another stream.
pub(crate) type Stream = Box<dyn Duplex>;

pub(crate) struct Connection {
    sender: SendRequest<String>,
    /// Moves the bytes, until the stream is closed or handed over to a tunnel.
    pump: Option<Pin<Box<dyn Future<Output = hyper::Result<()>> + Send>>>,
    opened: Instant,
}

impl Connection {
    pub(crate) async fn new(stream: Stream, options: &Builder) -> Result<Self, Fault> {
        let stream = TokioIo::new(WriteFirst {
            stream,
            written: false,
        });
        let (sender, pump) = options
            .handshake(stream)
            .await
            .map_err(|error| fault::of_request(&error))?;
        Ok(Self {
            sender,
            pump: Some(Box::pin(pump.with_upgrades())),
            opened: Instant::now(),
        })
    }

    pub(crate) fn age(&self) -> Duration {
        self.opened.elapsed()
    }

    pub(crate) async fn send(
        &mut self,
        request: Request<String>,
    ) -> Result<Response<Incoming>, Fault> {
        let Self { sender, pump, .. } = self;
        let exchange = async {
            sender.ready().await?;
            sender.send_request(request).await
        };
        pumping(pump, exchange)
            .await
            .map_err(|error| fault::of_request(&error))
    }

    /// The next bytes of a response's body, or `None` at its end.
    pub(crate) async fn read(&mut self, body: &mut Incoming) -> Result<Option<Bytes>, Fault> {
        let frame = pumping(
            &mut self.pump,
            poll_fn(|context| Pin::new(&mut *body).poll_frame(context)),
        )
        .await;
        // Trailers come last, so they are the end too.
        Ok(frame
            .transpose()
            .map_err(|error| fault::of_body(&error))?
            .and_then(|frame| frame.into_data().ok()))
    }

    /// The stream inside the tunnel that `response` has granted.
    pub(crate) async fn into_tunnel(
        mut self,
        response: Response<Incoming>,
    ) -> Result<Stream, Fault> {
        let upgraded = pumping(&mut self.pump, hyper::upgrade::on(response)).await;
        Ok(Box::new(TokioIo::new(
            upgraded.map_err(|error| fault::of_request(&error))?,
        )))
    }
}

/// Awaits `work` while `pump` runs. What ends the pump reaches `work` as its error.
async fn pumping<T>(pump: &mut Option<impl Future + Unpin>, work: impl Future<Output = T>) -> T {
    let mut work = pin!(work);
    poll_fn(|context| {
        if let ready @ Poll::Ready(_) = work.poll_unpin(context) {
            return ready;
        }
        pump.take_if(|pump| pump.poll_unpin(context).is_ready());
        work.poll_unpin(context)
    })
    .await
}

/// Reads nothing before the first write. hyper refuses bytes that come ahead of the request, but a
/// server that sheds load answers as soon as it accepts, and that answer counts.
struct WriteFirst {
    stream: Stream,
    written: bool,
}

impl AsyncRead for WriteFirst {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        into: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        if self.written {
            Pin::new(&mut self.stream).poll_read(context, into)
        } else {
            Poll::Pending
        }
    }
}

impl AsyncWrite for WriteFirst {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        if !std::mem::replace(&mut self.written, true) {
            context.waker().wake_by_ref();
        }
        Pin::new(&mut self.stream).poll_write(context, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}
