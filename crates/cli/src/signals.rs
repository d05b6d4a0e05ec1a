//! Ctrl-C and SIGTERM.

use std::io;

use tokio::signal::unix::{Signal, SignalKind, signal};

use crate::exit::Exit;

/// While this exists, a signal no longer ends the process by itself.
pub struct Signals {
    interrupt: Signal,
    terminate: Signal,
    received: Option<Exit>,
}

impl Signals {
    pub fn listen() -> io::Result<Self> {
        Ok(Self {
            interrupt: signal(SignalKind::interrupt())?,
            terminate: signal(SignalKind::terminate())?,
            received: None,
        })
    }

    /// Resolves once a signal has come, and at once from then on.
    pub async fn received(&mut self) {
        if self.received.is_none() {
            self.received = Some(tokio::select! {
                _ = self.interrupt.recv() => Exit::INTERRUPTED,
                _ = self.terminate.recv() => Exit::TERMINATED,
            });
        }
    }

    /// The work's result, or none if a signal came first.
    pub async fn interruptible<T>(&mut self, work: impl Future<Output = T>) -> Option<T> {
        tokio::select! {
            biased;
            () = self.received() => None,
            result = work => Some(result),
        }
    }

    /// The exit code that stands for the signal, if one came.
    pub fn exit(&self) -> Option<Exit> {
        self.received
    }
}
