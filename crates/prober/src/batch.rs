//! Many probes at once.

use std::sync::Mutex;

use futures_util::{StreamExt, stream::FuturesUnordered};
use policy_core::{Progress, Report, Target, batch};

use crate::{Authorities, Event, Run, client::Client, queue::Queue};

/// `asked`, or as much as the open-file limit allows once it is raised as far as it may be.
pub fn affordable_concurrency(asked: u32) -> u32 {
    let open = std::fs::read_dir("/dev/fd").map_or(0, Iterator::count) as u64;
    let needed = open + batch::files_needed(asked);
    batch::affordable(
        asked,
        rlimit::increase_nofile_limit(needed)
            .unwrap_or(needed)
            .saturating_sub(open),
    )
}

/// What has become of the target at an index.
pub enum Outcome {
    /// An attempt has ended.
    Attempt(Progress),
    /// Its run has ended; this comes once for each target.
    Report(Report),
}

/// Probes each target, `concurrency` at a time, and tells `watch` of each by its index.
pub async fn probe_all(
    targets: &[Target],
    authorities: &Authorities,
    concurrency: u32,
    watch: impl FnMut(usize, Outcome),
) {
    // The workers share one task; the locks only let that task move between threads.
    let (queue, watch) = (Mutex::new(Queue::new(targets)), Mutex::new(watch));
    let queue = || queue.lock().expect("the queue does not panic");
    let tell =
        |index, outcome| watch.lock().expect("a watcher that panics ends the run")(index, outcome);
    let worker = || async {
        let (mut client, mut last) = (Client::default(), None);
        loop {
            // One at a time, the list's order is kept, since the caller may count on it.
            last = queue().take(last.filter(|_| concurrency > 1 && client.is_connected()));
            let Some(index) = last else { return };
            let on_event = |event: Event| {
                if let Event::Attempt(progress) = event {
                    tell(index, Outcome::Attempt(progress));
                }
            };
            let report = Run::new(&targets[index], authorities)
                .finish_on(&mut client, on_event)
                .await;
            tell(index, Outcome::Report(report));
        }
    };
    // A worker costs a connection, so one is added only after a turn in which the others got no further.
    let (mut workers, mut spare) = (
        FuturesUnordered::from_iter([worker()]),
        concurrency.saturating_sub(1),
    );
    while spare > 0 && queue().waiting() > 0 {
        let waiting = queue().waiting();
        tokio::select! {
            biased;
            Some(()) = workers.next() => {}
            () = tokio::task::yield_now() => {}
        }
        if queue().waiting() == waiting {
            workers.push(worker());
            spare -= 1;
        }
    }
    workers.collect().await
}
