//! What went wrong, and what to do about it.
//!
//! A [`Cause`] is coarse and stable. A [`Reason`] refines it, and a [`Fix`] says what to change.
//! `rules` finds all three in a response by the rows of `table`, and
//! `hint` puts the advice in its reader's words.

mod cause;
mod config_field;
mod defect;
mod delay;
mod evidence;
mod fault;
mod hint;
mod problem;
mod reason;
mod row;
pub(crate) mod rules;
mod table;
mod warning;
mod window;

pub use cause::{Cause, Class, Fix};
pub use config_field::ConfigField;
pub use defect::{Defect, Severity};
pub(crate) use evidence::Evidence;
pub use fault::{Failure, Fault};
pub use hint::{Audience, KeySource};
pub(crate) use hint::{Circumstances, hint, render};
pub use problem::Hop;
pub(crate) use problem::Problem;
pub use reason::{Detail, Healing, Reason};
pub use warning::{Notice, Warning};
