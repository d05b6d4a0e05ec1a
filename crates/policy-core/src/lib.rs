//! Every rule of inferprobe, with no socket, file, clock, environment or randomness.
//!
//! [`Target::resolve`] turns options and a [`Host`] into something that is ready to run. [`Machine`]
//! runs it: a driver calls [`Machine::poll`] to learn what to do next, and the `handle_*` methods to
//! say what happened, passing the time in. [`simulate()`] drives that same machine on a virtual clock,
//! and [`ffi`] offers all of it to other languages.
//!
//! Nothing that this crate returns for output holds a key, a header value, a URL's userinfo or query,
//! or any text from a server but a model's id.
#![forbid(unsafe_code)]

// Each module uses only those above it.
#[macro_use]
mod names;

mod input;
mod json;

mod http;

mod diagnose;

mod policy;
mod route;

mod dialect;

mod config;
mod reply;
mod report;

mod flow;

mod machine;

mod explain;
mod integrations;
mod paste;
mod simulate;

pub mod ffi;

pub use config::{
    Checks, DenialSpec, ExtraBody, Host, Overrides, Target, TargetSpec, Targets, Task, batch,
};
pub use diagnose::{
    Audience, Cause, Class, ConfigField, Defect, Detail, Failure, Fault, Fix, Healing, Hop,
    KeySource, Notice, Reason, Severity, Warning,
};
pub use dialect::{Api, chat::Feature};
pub use explain::{Explanation, Kind, Treatment, explain, search};
pub use flow::Request;
pub use http::{Head, Header, Method};
#[cfg(feature = "files")]
pub use input::Document;
pub use input::{
    InputError, Layer, MAX_INPUT_BYTES, Millis, Strings, bounded_tree, flag, format_ms, read_json,
    seconds,
};
pub use integrations::{curl, openclaw, sandbox};
pub use json::to_json;
pub use machine::{Machine, Step};
pub use policy::{
    Backoff, Budget, Decision, Limit, Policy, PolicyInput, PolicySpec, Preset, READY_MARKER,
    Verdict,
};
pub use report::{
    Attempt, ByName, DenialReason, DenialReport, DenialRoute, DenialVerdict, Model, Outcome,
    Progress, Report, StepName, StepResult, parse_report, steers_terminal,
};
pub use route::{Auth, Env, FileProblem, Identity, Login, Proxy, Route, Trust};
pub use simulate::{
    Body, Classification, Endurance, Reaction, Recovery, Reply, Scenario, Simulation, classify,
    classify_text, endurance, simulate, sweep,
};
