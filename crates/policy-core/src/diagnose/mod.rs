//! What went wrong, and what to do about it.
//!
//! A [`Cause`] is coarse and stable. A [`Reason`] refines it, and a [`Fix`] says what to change.
//! `rules` finds all three in a response, and `hint` puts the advice in its reader's words.

mod cause;
mod config_field;
mod defect;
mod delay;
mod evidence;
mod fault;
mod hint;
mod problem;
mod reason;
pub(crate) mod rules;
mod warning;

pub use cause::{Cause, Class, Fix};
pub use config_field::ConfigField;
pub use defect::{Defect, Severity};
pub(crate) use evidence::Evidence;
pub use fault::{Failure, Fault};
pub use hint::{Audience, KeySource};
pub(crate) use hint::{Circumstances, hint, render};
pub use problem::Hop;
pub(crate) use problem::Problem;
pub(crate) use reason::Healing;
pub use reason::{Detail, Reason};
pub use warning::{Notice, Warning};
