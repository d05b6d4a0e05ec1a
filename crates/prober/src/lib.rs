//! The native driver of [`policy_core::Machine`], on reqwest, tokio and rustls.
//!
//! It sends what each step says, keeps time and names transport faults; every decision is the
//! core's. Each request opens its own connection, and none is sent twice. No error text of a
//! library leaves this crate. Dropping any future here stops its work.

mod authorities;
mod batch;
mod body;
mod client;
mod descriptors;
mod dns;
mod exchange;
mod fault;
mod run;
mod stage;
mod tls;

pub use authorities::Authorities;
pub use batch::{Update, probe_all};
pub use descriptors::affordable_concurrency;
pub use run::{Event, Run};

/// A runtime on the calling thread, which is all that a probe needs.
pub fn runtime() -> std::io::Result<tokio::runtime::Runtime> {
    tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
}
