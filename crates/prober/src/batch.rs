//! Many probes at once.

use std::sync::Mutex;

use futures_util::{FutureExt, StreamExt, stream};
use policy_core::{Outcome, Progress, Target};

use crate::{
    authorities::Authorities,
    run::{Event, Run},
};

/// What has become of one target.
pub enum Update {
    /// An attempt has ended.
    Attempt(Progress),
    /// Its run has ended; this comes once for each target.
    Finished(Outcome),
}

/// Probes the targets in order, `concurrency` at a time, and tells `watch` of each by its index.
/// Once `stop` resolves, each target that has not finished is reported as interrupted.
pub async fn probe_all(
    targets: &[Target],
    authorities: &Authorities,
    concurrency: u32,
    stop: impl Future<Output = ()>,
    watch: impl FnMut(usize, Update),
) {
    // The probes share one task; the lock only lets that task move between threads.
    let watch = Mutex::new(watch);
    let tell = |index, update| {
        let mut watch = watch.lock().expect("a watcher that panics ends the run");
        watch(index, update);
    };
    let stop = &stop.shared();
    let probe = |index: usize| async move {
        let on_event = |event: Event| {
            if let Event::Attempt(progress) = event {
                tell(index, Update::Attempt(progress));
            }
        };
        let mut run = Run::new(&targets[index], authorities);
        let outcome = tokio::select! {
            biased;
            () = stop.clone() => run.interrupted(),
            outcome = run.finish(on_event) => outcome,
        };
        tell(index, Update::Finished(outcome));
    };
    stream::iter(0..targets.len())
        .for_each_concurrent(concurrency as usize, probe)
        .await;
}
