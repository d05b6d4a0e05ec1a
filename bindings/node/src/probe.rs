//! The native prober, on a thread of its own so that the event loop never waits for it.

use std::{future::pending, sync::OnceLock};

use napi::{
    Error, Result, Status,
    bindgen_prelude::Function,
    threadsafe_function::{ThreadsafeFunction, ThreadsafeFunctionCallMode},
};
use napi_derive::napi;
use policy_core::{Target, ffi, to_json};
use prober::{Authorities, Update};
use tokio::{runtime::Handle, task::AbortHandle};

use crate::thrown;

/// Checked targets, with their certificates read.
struct Batch {
    targets: Vec<Target>,
    authorities: Authorities,
    concurrency: u32,
}

impl Batch {
    fn new(name: &str, json: &str) -> Result<Self> {
        let ffi::Job {
            targets,
            concurrency,
        } = ffi::Job::new(name, json).map_err(thrown)?;
        let authorities = Authorities::new(targets.iter().map(|target| &*target.route))
            .map_err(|(_, error)| thrown(error))?;
        // Counting open files takes longer than the rest of a single probe's set-up.
        let concurrency = match targets.len() {
            1 => 1,
            _ => prober::affordable_concurrency(concurrency),
        };
        Ok(Self {
            targets,
            authorities,
            concurrency,
        })
    }

    /// Tells of each event as JSON: `[index, attempt, null]` or `[index, null, report]`.
    async fn run(self, tells_attempts: bool, mut tell: impl FnMut(String)) {
        let watch = |index, update| match update {
            Update::Attempt(progress) => {
                if tells_attempts {
                    tell(to_json(&(index, progress, ())));
                }
            }
            Update::Finished(outcome) => tell(to_json(&(index, (), outcome))),
        };
        prober::probe_all(
            &self.targets,
            &self.authorities,
            self.concurrency,
            pending(),
            watch,
        )
        .await;
    }
}

fn background() -> Result<&'static Handle> {
    static HANDLE: OnceLock<Handle> = OnceLock::new();
    if let Some(handle) = HANDLE.get() {
        return Ok(handle);
    }
    let runtime = prober::runtime()?;
    let handle = runtime.handle().clone();
    std::thread::Builder::new()
        .name("inferprobe".into())
        .spawn(move || runtime.block_on(pending::<()>()))?;
    Ok(HANDLE.get_or_init(|| handle))
}

/// A run in the background. It keeps Node alive until it ends or is aborted.
#[napi]
pub struct Running {
    task: AbortHandle,
    /// How many targets it reports on.
    #[napi(readonly)]
    pub size: u32,
}

#[napi]
impl Running {
    /// Stops the run and closes its sockets.
    #[napi]
    pub fn abort(&self) {
        self.task.abort();
    }
}

/// The listener keeps this alive while the run goes on, so only the end of its worker drops it early.
impl Drop for Running {
    fn drop(&mut self) {
        self.abort();
    }
}

/// Starts probing the targets of [`ffi::Job::new`].
#[napi]
pub fn start(
    name: String,
    json: String,
    tells_attempts: bool,
    listener: ThreadsafeFunction<String, (), String, Status, false>,
) -> Result<Running> {
    let batch = Batch::new(&name, &json)?;
    let size = batch.targets.len() as u32;
    let tell = move |event| _ = listener.call(event, ThreadsafeFunctionCallMode::NonBlocking);
    let task = background()?
        .spawn(batch.run(tells_attempts, tell))
        .abort_handle();
    Ok(Running { task, size })
}

/// Probes one target on the calling thread. An error that `listener` throws ends the run.
#[napi]
pub fn probe_sync(json: String, listener: Function<String, ()>) -> Result<()> {
    let (sender, mut thrown) = tokio::sync::mpsc::unbounded_channel::<Error>();
    let tell = |event| _ = listener.call(event).map_err(|error| sender.send(error));
    let run = Batch::new("check", &json)?.run(true, tell);
    prober::runtime()?.block_on(async {
        tokio::select! {
            () = run => thrown.try_recv().map_or(Ok(()), Err),
            Some(error) = thrown.recv() => Err(error),
        }
    })
}
