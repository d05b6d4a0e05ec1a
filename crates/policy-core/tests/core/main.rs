//! The core's tests, in one program so that they link once.

mod batch;
mod foreign;
mod properties;
mod requests;
mod support;
