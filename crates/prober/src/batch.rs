//! Many probes at once.

use std::sync::{
    Mutex,
    atomic::{AtomicUsize, Ordering},
};

use futures_util::{StreamExt, stream::FuturesUnordered};
use policy_core::{Progress, Report, Target, batch};

use crate::{Authorities, Event, Run};

/// `asked`, or as much as the open-file limit allows once it is raised as far as it may be.
pub fn affordable_concurrency(asked: u32) -> u32 {
    let open = std::fs::read_dir("/dev/fd").map_or(0, Iterator::count) as u64;
    let needed = open + batch::files_needed(asked);
    batch::affordable(asked, rlimit::increase_nofile_limit(needed).unwrap_or(needed).saturating_sub(open))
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
    // The workers share one task; the lock and the atomic only let that task move between threads.
    let (next, watch) = (AtomicUsize::new(0), Mutex::new(watch));
    let tell = |index, outcome| watch.lock().expect("a watcher that panics ends the run")(index, outcome);
    let worker = || async {
        let mut client = None;
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(target) = targets.get(index) else { return };
            let on_event = |event: Event| {
                if let Event::Attempt(progress) = event {
                    tell(index, Outcome::Attempt(progress));
                }
            };
            let report = Run::new(target, authorities).finish_on(&mut client, on_event).await;
            tell(index, Outcome::Report(report));
        }
    };
    // A worker costs a connection, so one is added only after a turn in which the others got no further.
    let (mut workers, mut spare) = (FuturesUnordered::from_iter([worker()]), concurrency.saturating_sub(1));
    while spare > 0 && next.load(Ordering::Relaxed) < targets.len() {
        let taken = next.load(Ordering::Relaxed);
        tokio::select! {
            biased;
            Some(()) = workers.next() => {}
            () = tokio::task::yield_now() => {}
        }
        if next.load(Ordering::Relaxed) == taken {
            workers.push(worker());
            spare -= 1;
        }
    }
    workers.collect().await
}
