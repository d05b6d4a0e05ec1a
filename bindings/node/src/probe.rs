//! The native prober, on a thread of its own so that the event loop never waits for it.

use std::sync::OnceLock;

use napi::{
    Error, Result, Status,
    bindgen_prelude::Function,
    threadsafe_function::{ThreadsafeFunction, ThreadsafeFunctionCallMode},
};
use napi_derive::napi;
use policy_core::{Target, api, to_json};
use prober::{Authorities, Outcome};
use tokio::{runtime::Handle, task::AbortHandle};

use crate::thrown;

/// Checked targets, ready to run.
struct Job {
    targets: Vec<Target>,
    authorities: Authorities,
    concurrency: u32,
}

impl Job {
    fn new(json: &str, many: bool) -> Result<Self> {
        let (targets, concurrency) = api::targets(json, many).map_err(thrown)?;
        let authorities = Authorities::new(targets.iter().map(|target| &target.route))
            .map_err(|(_, error)| thrown(error))?;
        let concurrency = if many {
            prober::affordable_concurrency(concurrency)
        } else {
            concurrency
        };
        Ok(Self {
            targets,
            authorities,
            concurrency,
        })
    }

    /// Tells of each event as JSON: `[index, attempt, null]` or `[index, null, report]`.
    async fn run(self, attempts: bool, mut tell: impl FnMut(String)) {
        let watch = |index, outcome| match outcome {
            Outcome::Attempt(progress) if attempts => tell(to_json(&(index, progress, ()))),
            Outcome::Attempt(_) => {}
            Outcome::Report(report) => tell(to_json(&(index, (), report))),
        };
        prober::probe_all(&self.targets, &self.authorities, self.concurrency, watch).await;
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
        .spawn(move || runtime.block_on(std::future::pending::<()>()))?;
    Ok(HANDLE.get_or_init(|| handle))
}

/// A run in the background. It keeps Node alive until it ends or is aborted.
#[napi]
pub struct Running(AbortHandle);

#[napi]
impl Running {
    /// Stops the run and closes its sockets.
    #[napi]
    pub fn abort(&self) {
        self.0.abort();
    }
}

/// Starts probing the targets of [`api::targets`].
#[napi]
pub fn start(
    json: String,
    many: bool,
    attempts: bool,
    listener: ThreadsafeFunction<String, (), String, Status, false>,
) -> Result<Running> {
    let tell = move |event| _ = listener.call(event, ThreadsafeFunctionCallMode::NonBlocking);
    Ok(Running(
        background()?
            .spawn(Job::new(&json, many)?.run(attempts, tell))
            .abort_handle(),
    ))
}

/// Probes one target on the calling thread. An error that `listener` throws ends the run.
#[napi]
pub fn probe_sync(json: String, listener: Function<String, ()>) -> Result<()> {
    let (sender, mut thrown) = tokio::sync::mpsc::unbounded_channel::<Error>();
    let tell = |event| _ = listener.call(event).map_err(|error| sender.send(error));
    let run = Job::new(&json, false)?.run(true, tell);
    prober::runtime()?.block_on(async {
        tokio::select! {
            () = run => thrown.try_recv().map_or(Ok(()), Err),
            Some(error) = thrown.recv() => Err(error),
        }
    })
}
