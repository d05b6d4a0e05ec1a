//! From flags, files and the environment to the core's options.

pub mod files;
pub mod openclaw;
mod options;
mod targets;

pub use options::{Options, as_flag, authorities, concurrency, host};
pub use targets::TargetsFile;
