//! The native driver of [`policy_core::Probe`], on hyper, tokio and rustls.
//!
//! It moves bytes, keeps time and names transport faults; every decision is the core's. No error
//! text of a library leaves this crate. Dropping any future here stops its work at once.

mod batch;
mod client;
mod connect;
mod connection;
mod denial;
mod dns;
mod fault;
mod queue;
mod run;
mod trust;

pub use batch::{Outcome, affordable_concurrency, probe_all};
pub use denial::check_denial;
pub use run::{Event, Run};
pub use trust::Authorities;

/// A runtime on the calling thread, which is all that a probe needs.
pub fn runtime() -> std::io::Result<tokio::runtime::Runtime> {
    tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
}
