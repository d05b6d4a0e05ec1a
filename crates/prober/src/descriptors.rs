//! Living within the process's limit on open files.

use std::{io, sync::LazyLock};

use policy_core::batch;
use tokio::sync::{Semaphore, SemaphorePermit};

/// Connections get a third of the limit. One may race two sockets, and the program around the
/// prober needs files too.
static CONNECTIONS: LazyLock<Semaphore> = LazyLock::new(|| {
    // Asking for no increase only reads the limit.
    let limit = rlimit::increase_nofile_limit(0).unwrap_or(u64::MAX);
    let share = usize::try_from(limit / 3).unwrap_or(usize::MAX);
    Semaphore::new(share.clamp(1, Semaphore::MAX_PERMITS))
});

/// The right to have one connection open, until it is dropped.
pub(crate) type Slot = SemaphorePermit<'static>;

/// Waits until the process may open another connection.
pub(crate) async fn slot() -> Slot {
    CONNECTIONS.acquire().await.expect("it is never closed")
}

/// Whether the process or the system has no file descriptor left.
pub(crate) fn are_spent(error: &io::Error) -> bool {
    matches!(error.raw_os_error(), Some(libc::EMFILE | libc::ENFILE))
}

/// `asked`, or as much as the open-file limit allows once it is raised as far as it may be.
pub fn affordable_concurrency(asked: u32) -> u32 {
    let open = std::fs::read_dir("/dev/fd").map_or(0, Iterator::count) as u64;
    let needed = open + batch::files_needed(asked);
    let limit = rlimit::increase_nofile_limit(needed).unwrap_or(needed);
    batch::affordable(asked, limit.saturating_sub(open))
}
