//! The core's tests, in one program so that they link once.
//!
//! `context`, `discovery`, `lists`, `timing` and `turns` hold what the conformance table cannot
//! show: the requests that a flow sends, runs with no model named, and a driver's own timing.

mod batch;
mod context;
mod discovery;
mod driver;
mod foreign;
mod lists;
mod pretend;
mod properties;
mod support;
mod timing;
mod turns;
