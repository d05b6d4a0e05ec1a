//! A thread for work that may block, such as a write to a pipe that nobody reads.

use std::{cell::OnceCell, sync::mpsc, thread};

use tokio::sync::oneshot;

const STACK_BYTES: usize = 256 << 10;

type Job = Box<dyn FnOnce() + Send>;

/// Runs jobs one after the other. The thread starts with the first job, and the process may end
/// without it.
#[derive(Default)]
pub struct Background {
    jobs: OnceCell<mpsc::Sender<Job>>,
}

/// The result of a job, once it has run. Dropping this does not cancel the job.
pub struct Pending<T>(oneshot::Receiver<T>);

impl Background {
    pub fn run<T: Send + 'static>(&self, job: impl FnOnce() -> T + Send + 'static) -> Pending<T> {
        let (sender, receiver) = oneshot::channel();
        let job = Box::new(move || drop(sender.send(job())));
        // A sandbox may allow no more threads. A result is then still worth writing.
        if let Err(mpsc::SendError(job)) = self.jobs.get_or_init(start_thread).send(job) {
            job();
        }
        Pending(receiver)
    }

    /// Waits for every job so far.
    pub async fn finished(&self) {
        if self.jobs.get().is_some() {
            self.run(|| ()).result().await;
        }
    }
}

impl<T> Pending<T> {
    pub async fn result(self) -> T {
        self.0.await.expect("a job does not panic")
    }
}

fn start_thread() -> mpsc::Sender<Job> {
    let (sender, jobs) = mpsc::channel::<Job>();
    let _ = thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || jobs.into_iter().for_each(|job| job()));
    sender
}
