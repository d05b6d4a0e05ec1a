//! The core's tests, in one program so that they link once.

mod batch;
mod denial;
mod foreign;
mod openclaw;
mod properties;
mod support;
