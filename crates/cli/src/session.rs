//! The part of a command that sends requests.
//!
//! Probes, deadlines and signals share one thread, so nothing on it may block. Input is read before
//! the session, and whatever it writes goes through a [`Log`] or an [`Output`].

use std::{mem::ManuallyDrop, time::Duration};

use policy_core::InputError;
use tokio::time::{sleep, timeout};

use crate::{
    exit::Exit,
    output::{Log, Output},
    signals::Signals,
};

/// How long a result waits for the log, so that a terminal shows the two in order.
const LOG_HEAD_START: Duration = Duration::from_millis(250);
/// How long the process stays for the log's reader or, after a signal, for a result's.
const LAST_CALL: Duration = Duration::from_secs(1);

pub struct Session {
    pub signals: Signals,
    pub log: Log,
}

impl Session {
    /// Runs `work` to its end. If a signal came meanwhile, that decides the exit code.
    pub fn run(
        work: impl AsyncFnOnce(&mut Self) -> Result<Exit, InputError>,
    ) -> Result<Exit, InputError> {
        let cannot_start = |error| InputError::new("", format!("cannot start: {error}"));
        // Dropping a runtime waits for its name lookups, which may hang.
        let runtime = ManuallyDrop::new(prober::runtime().map_err(cannot_start)?);
        runtime.block_on(async {
            let mut session = Self {
                signals: Signals::listen().map_err(cannot_start)?,
                log: Log::default(),
            };
            let result = work(&mut session).await;
            Ok(session.end(result).await)
        })
    }

    /// Writes the rest of a result. A slow reader is waited for until a signal comes.
    pub async fn deliver(
        &mut self,
        output: Output,
        rest: impl Into<Vec<u8>>,
    ) -> Result<(), InputError> {
        self.log.hide_progress();
        let _ = timeout(LOG_HEAD_START, self.log.written()).await;
        let give_up = async {
            self.signals.received().await;
            sleep(LAST_CALL).await;
        };
        tokio::select! {
            biased;
            written = output.finish(rest.into()) => written,
            () = give_up => Ok(()),
        }
    }

    async fn end(mut self, result: Result<Exit, InputError>) -> Exit {
        self.log.hide_progress();
        let exit = result.unwrap_or_else(|error| {
            self.log.error(&error);
            Exit::USAGE
        });
        let _ = timeout(LAST_CALL, self.log.written()).await;
        self.signals.exit().unwrap_or(exit)
    }
}
