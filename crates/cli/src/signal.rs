//! Running the prober until it ends, or until Ctrl-C or SIGTERM.

use policy_core::InputError;
use tokio::signal::unix::{SignalKind, signal};

/// The work's result, or the exit code that shells give the signal which ended it.
pub fn until_signal<T>(work: impl Future<Output = T>) -> Result<Result<T, u8>, InputError> {
    let run = async {
        let (mut interrupt, mut terminate) = (
            signal(SignalKind::interrupt())?,
            signal(SignalKind::terminate())?,
        );
        Ok(tokio::select! {
            biased;
            _ = interrupt.recv() => Err(130),
            _ = terminate.recv() => Err(143),
            result = work => Ok(result),
        })
    };
    let result = prober::runtime().and_then(|runtime| {
        let result = runtime.block_on(run);
        // The process is about to end, which closes its sockets sooner than the runtime would.
        std::mem::forget(runtime);
        result
    });
    result.map_err(|error: std::io::Error| InputError::new("", &format!("cannot start: {error}")))
}
