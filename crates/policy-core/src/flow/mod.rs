//! Which request comes next, given what came of the last.
//!
//! A flow knows nothing of time or of retrying: the machine asks it for a request, tells it the
//! response, and after a failure asks again when the policy allows. So a flow must keep its place.

mod catalogue;
mod client;
mod context;
mod conversation;
mod denial;
mod discover;
mod listing;
mod models;
mod probe;
mod tally;

use std::sync::Arc;

use dyn_clone::DynClone;
use serde::Serialize;
pub(crate) use tally::{Tally, report_of};

use crate::{
    config::{Target, Task},
    diagnose::{Cause, Problem},
    http::{Header, Method},
    policy::Decision,
    reply::{Reading, Response},
    report::{Outcome, Report, StepName},
    route::Route,
};

/// All that a driver needs to send one request. It holds secrets.
#[derive(Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "codegen", derive(ts_rs::TS), ts(rename = "ProbeRequest"))]
pub struct Request {
    /// The method.
    pub method: Method,
    /// The URL.
    pub url: String,
    /// The headers, with names in lower case. A driver adds only what frames and compresses the message.
    pub headers: Vec<Header>,
    /// The JSON body of a POST.
    pub body: Option<String>,
    /// The way there.
    pub route: Arc<Route>,
    /// The most time that may go to opening its connection.
    pub connect_timeout_ms: u64,
}

impl Request {
    /// By the target's route: a POST of `body`, or with none a GET.
    fn new(target: &Target, url: String, headers: Vec<Header>, body: Option<String>) -> Self {
        Self {
            method: body.as_ref().map_or(Method::Get, |_| Method::Post),
            url,
            headers,
            body,
            route: target.route.clone(),
            connect_timeout_ms: target.policy.connect_timeout_ms,
        }
    }
}

/// A request, and how its response is to be read.
pub(crate) struct Plan {
    pub request: Request,
    pub reading: Reading,
    /// It only looks at metadata, so it must leave most of the time to what follows.
    pub is_glance: bool,
}

impl Plan {
    fn new(request: Request, reading: Reading) -> Self {
        Self {
            request,
            reading,
            is_glance: false,
        }
    }

    fn into_glance(self) -> Self {
        Self {
            is_glance: true,
            ..self
        }
    }
}

/// What follows a response.
#[derive(Clone, Copy)]
pub(crate) enum Next {
    /// Another request, in the same attempt.
    Request,
    Pass,
    /// The attempt has failed.
    Fail(Problem),
}

impl Next {
    /// Fails on a problem that lies in what a good response holds.
    fn fail_on(response: &Response, problem: Problem) -> Self {
        Self::Fail(Problem {
            status: response.status(),
            ..problem
        })
    }
}

pub(crate) trait Flow: DynClone + Send + Sync {
    /// The request to make now.
    fn plan(&self) -> Plan;

    /// The step that this request belongs to, in a flow of several.
    fn step(&self) -> Option<StepName> {
        None
    }

    fn handle(&mut self, response: Response) -> Next;

    /// Whether each request gets the attempt timeout afresh, and not a share of it.
    fn times_each_request(&self) -> bool {
        false
    }

    /// What it means that no time is left for the next request; `None` for a pass.
    fn out_of_time(&self) -> Option<Problem> {
        Some(Cause::Timeout.into())
    }

    /// Changes the request to mend an adjustable cause, if a change is left.
    fn adjust(&mut self, _cause: Cause) -> Option<Decision> {
        None
    }

    /// Adds what the flow found to the machine's report.
    fn outcome(&self, report: Report) -> Outcome;
}

dyn_clone::clone_trait_object!(Flow);

/// The flow of a target's task. `seed` varies what must not be served from a cache.
pub(crate) fn start(target: Arc<Target>, seed: u32) -> Box<dyn Flow> {
    match target.task {
        Task::Check => {
            let api = target.api();
            Box::new(probe::Probe::new(client::Client::new(target, api, seed)))
        }
        Task::Models => Box::new(models::Models::new(target, seed)),
        Task::Discover => Box::new(discover::Discover::new(target, seed)),
        Task::Denied => Box::new(denial::Denial::new(target)),
    }
}
