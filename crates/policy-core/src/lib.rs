//! Every rule of inferprobe, with no socket, file, clock, environment or randomness.
//!
//! [`Target::resolve`] turns options and an environment map into a request, a route and a policy.
//! [`Probe`] is the state machine: a driver calls [`Probe::poll`] to learn what to do next, and the
//! `handle_*` methods to say what happened, passing the time in. [`simulate()`] drives that same
//! machine on a virtual clock, and [`api::call`] offers the pure functions to other languages.
//!
//! Nothing that this crate returns for output holds text from a server, a key, a header value, or
//! a URL's userinfo or query.
#![forbid(unsafe_code)]

#[macro_use]
mod names;

pub mod api;
pub mod batch;
mod cause;
mod classify;
pub mod curl;
mod decision;
pub mod denial;
mod duration;
mod explain;
mod fault;
mod input;
mod json;
mod machine;
pub mod openclaw;
mod policy;
mod reply;
mod report;
mod request;
pub mod sandbox;
mod scenario;
mod simulate;
mod target;

pub use cause::{Cause, Class};
pub use classify::{Classification, Reaction, classify, parse_pasted};
pub use decision::Decision;
pub use duration::{Millis, format_ms, seconds};
pub use explain::{Explanation, Treatment, explain};
pub use fault::Fault;
pub use input::{
    FromJson, InputError, MAX_INPUT_BYTES, Strings, is_same_field, line_at, parse_json,
};
pub use json::{Json, MAX_DEPTH, to_json};
pub use machine::{Probe, Step};
pub use policy::{Backoff, Budget, Limit, Policy, PolicyInput, PolicySpec, Preset};
pub use reply::{Head, MAX_DOCUMENT_BYTES, MAX_STREAM_BYTES};
pub use report::{Attempt, FIRST_FOLDED, Hop, Progress, READY_MARKER, Report, Verdict, Warning};
pub use request::{Api, Ask};
pub use scenario::{Body, Reply, Scenario};
pub use simulate::{Recovery, Simulation, simulate, sweep};
pub use target::{Auth, Env, Header, Proxy, Route, Target, TargetSpec, Trust};
