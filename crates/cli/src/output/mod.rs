//! Where text goes: results to an [`Output`], and all else to the [`Log`] on standard error.

mod attempts;
mod descriptor;
mod destination;
mod log;
mod print;
mod replace;
mod result;

pub use attempts::AttemptLog;
pub use descriptor::{Descriptor, Reader};
pub use log::Log;
pub use print::{print, print_error};
pub use result::Output;
