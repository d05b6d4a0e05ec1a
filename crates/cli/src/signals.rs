//! Ctrl-C and SIGTERM.

use std::{
    io,
    sync::{
        Arc, LazyLock,
        atomic::{AtomicBool, Ordering},
    },
};

use signal_hook::{
    consts::{SIGINT, SIGTERM},
    flag::register_conditional_shutdown,
};
use tokio::signal::unix::{Signal, SignalKind, signal};

use crate::exit::Exit;

static EXITS_AT_ONCE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(true.into()));

/// Makes a signal end the process until there is something to report. That is no default for a
/// container's first process, which would go on waiting for its input.
pub fn exit_at_once() {
    for (signal, Exit(code)) in [(SIGINT, Exit::INTERRUPTED), (SIGTERM, Exit::TERMINATED)] {
        let _ = register_conditional_shutdown(signal, code.into(), EXITS_AT_ONCE.clone());
    }
}

/// Once this exists, a signal no longer ends the process by itself.
pub struct Signals {
    interrupt: Signal,
    terminate: Signal,
    received: Option<Exit>,
}

impl Signals {
    pub fn listen() -> io::Result<Self> {
        let signals = Self {
            interrupt: signal(SignalKind::interrupt())?,
            terminate: signal(SignalKind::terminate())?,
            received: None,
        };
        EXITS_AT_ONCE.store(false, Ordering::SeqCst);
        Ok(signals)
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
