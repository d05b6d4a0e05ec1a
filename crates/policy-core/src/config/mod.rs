//! What users ask for: their options as serde types, and the checked [`Target`] that those become.

pub mod batch;
mod checks;
mod denial;
mod host;
mod layers;
mod list;
mod secrets;
mod spec;
mod target;

pub use checks::{Checks, ExtraBody};
pub use denial::DenialSpec;
pub use host::Host;
pub use layers::Overrides;
pub use list::Targets;
pub use spec::TargetSpec;
pub use target::{Target, Task};
