//! The core for other languages: JSON in, JSON out.
//!
//! The addon, the WASM module and the conformance table all come through here, so they cannot differ
//! in what they accept or in how they refuse the rest. A call is a variant's name, and its fields as a
//! JSON list in their order. Null stands for one that is left out.

use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;

use crate::{
    config::{DenialSpec, Host, Overrides, Target, TargetSpec, Targets, Task, batch},
    diagnose::{Audience, Failure, Fault, Warning},
    explain::{Explanation, Kind, explain, search},
    http::Head,
    input::{InputError, Source, Strings, ensure, parse_json, read},
    integrations::{
        curl,
        sandbox::{self, ChildResult, SandboxPaths},
    },
    json::to_json,
    machine::Machine,
    policy::{Decision, PolicyInput},
    report::parse_report,
    route::{Env, FileProblem, USUAL_VARIABLES},
    simulate::{Reply, Scenario, classify, classify_text, endurance, simulate, sweep},
};

/// Arguments whose fields the caller wrote in one object, so that an error leaves their own name out.
const UNNAMED: [&str; 4] = ["options", "paths", "reply", "request"];

fn parse<T: DeserializeOwned>(name: &str, arguments: &str) -> Result<T, InputError> {
    let mut call = Value::Null;
    call[name] = parse_json(arguments)?;
    read(&call, Source::JavaScript)
        .map_err(|error| UNNAMED.into_iter().fold(error, InputError::inside))
}

/// The pure functions.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Call {
    Budget {
        policy: Option<PolicyInput>,
    },
    BudgetAll {
        options: Targets,
        concurrency: Option<u32>,
        free_files: Option<u64>,
    },
    /// A policy's own fields, checked and in their usual spelling.
    ReadPolicy {
        policy: PolicyInput,
    },
    Classify {
        reply: Reply,
        request: Option<Scenario>,
        policy: Option<PolicyInput>,
        audience: Option<Audience>,
    },
    ClassifyText {
        text: String,
        request: Option<Scenario>,
        policy: Option<PolicyInput>,
        audience: Option<Audience>,
    },
    Explain {
        cause: String,
        audience: Option<Audience>,
    },
    /// Every name of one kind.
    Explanations {
        kind: Kind,
        audience: Option<Audience>,
    },
    Search {
        text: String,
        audience: Option<Audience>,
    },
    ExplainDecision {
        decision: Decision,
    },
    Simulate {
        policy: Option<PolicyInput>,
        scenario: Option<Scenario>,
        audience: Option<Audience>,
    },
    Sweep {
        policy: Option<PolicyInput>,
        outage: Reply,
        lengths_ms: Vec<u32>,
    },
    Endurance {
        policy: Option<PolicyInput>,
        outage: Reply,
        max_requests: u32,
    },
    /// The first request of a check.
    Request {
        options: TargetSpec,
        env: Option<Env>,
    },
    SandboxCommand {
        options: TargetSpec,
        paths: Option<SandboxPaths>,
    },
    ReadReport {
        options: ChildResult,
    },
    ParseReport {
        text: String,
        audience: Option<Audience>,
    },
    /// Throws the error for a file that a driver could not use.
    RefuseFile {
        field: String,
        problem: FileProblem,
    },
    LeastConclusive {
        faults: Vec<Fault>,
    },
    /// The variables that a run may read, beside those that its options name.
    Variables,
    CurlBoundary,
    RetriesCurlExit {
        code: u32,
    },
    RetriesStatus {
        status: u32,
    },
    IsSuccess {
        status: u32,
    },
    TotalBackoff {
        attempts: u32,
        delay_seconds: f64,
    },
}

/// Calls one of the pure functions.
pub fn call(name: &str, arguments: &str) -> Result<String, InputError> {
    let resolve = |policy: Option<PolicyInput>| PolicyInput::resolve(policy.as_ref());
    let reader = |audience: Option<Audience>| audience.unwrap_or(Audience::Node);
    let own = |policy: Option<PolicyInput>| policy.map(Some).map(resolve).transpose();
    Ok(match parse(name, arguments)? {
        Call::Budget { policy } => to_json(&resolve(policy)?.budget()),
        Call::BudgetAll {
            options,
            concurrency,
            free_files,
        } => {
            let policies = options.policies(&Overrides::default())?;
            let concurrency = batch::affordable(
                batch::concurrency(concurrency)?,
                free_files.unwrap_or(u64::MAX),
            );
            to_json(&batch::budget(&policies, concurrency))
        }
        Call::ReadPolicy { policy } => {
            PolicyInput::resolve(Some(&policy))?;
            to_json(&policy)
        }
        Call::Classify {
            reply,
            request,
            policy,
            audience,
        } => to_json(&classify(
            &reply,
            &request.unwrap_or_default(),
            own(policy)?.as_ref(),
            reader(audience),
        )?),
        Call::ClassifyText {
            text,
            request,
            policy,
            audience,
        } => to_json(&classify_text(
            &text,
            &request.unwrap_or_default(),
            own(policy)?.as_ref(),
            reader(audience),
        )?),
        Call::Explain { cause, audience } => to_json(&explain(&cause, reader(audience))?),
        Call::Explanations { kind, audience } => {
            to_json(&Explanation::of_kind(kind, reader(audience)))
        }
        Call::Search { text, audience } => to_json(&search(&text, reader(audience))),
        Call::ExplainDecision { decision } => to_json(&decision.meaning()),
        Call::Simulate {
            policy,
            scenario,
            audience,
        } => to_json(&simulate(
            &resolve(policy)?,
            &scenario.unwrap_or_default(),
            reader(audience),
        )?),
        Call::Sweep {
            policy,
            outage,
            lengths_ms,
        } => to_json(&sweep(&resolve(policy)?, &outage, &lengths_ms)?),
        Call::Endurance {
            policy,
            outage,
            max_requests,
        } => to_json(&endurance(&resolve(policy)?, &outage, max_requests)?),
        Call::Request { options, env } => {
            let target = Target::resolve(Task::Check, &options, &host(env, None))?;
            to_json(&Machine::new(&target, 0).request())
        }
        Call::SandboxCommand { options, paths } => {
            to_json(&sandbox::command(&options, &paths.unwrap_or_default())?)
        }
        Call::ReadReport { options } => to_json(&sandbox::read_report(&options)),
        Call::ParseReport { text, audience } => to_json(&parse_report(&text, reader(audience))?),
        Call::RefuseFile { field, problem } => return Err(problem.of(&field)),
        Call::LeastConclusive { faults } => to_json(&Fault::least_conclusive(faults)),
        Call::Variables => to_json(&USUAL_VARIABLES),
        Call::CurlBoundary => to_json(&curl::boundary()),
        Call::RetriesCurlExit { code } => {
            to_json(&curl::boundary().transient_exits.contains(&code))
        }
        Call::RetriesStatus { status } => {
            to_json(&curl::boundary().retryable_statuses.contains(&status))
        }
        Call::IsSuccess { status } => {
            to_json(&curl::boundary().successful_statuses.contains(&status))
        }
        Call::TotalBackoff {
            attempts,
            delay_seconds,
        } => to_json(&curl::total_backoff(attempts, delay_seconds)?),
    })
}

fn host(env: Option<Env>, key_files: Option<Strings>) -> Host {
    Host {
        env: env.unwrap_or_default(),
        key_files: key_files.unwrap_or_default(),
        audience: Audience::Node,
    }
}

/// The calls that start runs.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Start {
    Check {
        options: TargetSpec,
        env: Option<Env>,
        key_files: Option<Strings>,
    },
    Models {
        options: TargetSpec,
        env: Option<Env>,
        key_files: Option<Strings>,
    },
    Discover {
        options: TargetSpec,
        env: Option<Env>,
        key_files: Option<Strings>,
    },
    Denied {
        options: DenialSpec,
        env: Option<Env>,
    },
    CheckAll {
        options: Targets,
        env: Option<Env>,
        key_files: Option<Strings>,
        concurrency: Option<u32>,
    },
}

/// Checked targets, for a driver to run.
pub struct Job {
    /// In the caller's order.
    pub targets: Vec<Target>,
    /// How many the caller wants probed at once.
    pub concurrency: u32,
}

impl Job {
    /// Reads a call of `check`, `models`, `discover`, `denied` or `checkAll`.
    pub fn new(name: &str, arguments: &str) -> Result<Self, InputError> {
        let target = match parse(name, arguments)? {
            Start::Check {
                options,
                env,
                key_files,
            } => Target::resolve(Task::Check, &options, &host(env, key_files)),
            Start::Models {
                options,
                env,
                key_files,
            } => Target::resolve(Task::Models, &options, &host(env, key_files)),
            Start::Discover {
                options,
                env,
                key_files,
            } => Target::resolve(Task::Discover, &options, &host(env, key_files)),
            Start::Denied { options, env } => options.resolve(&host(env, None)),
            Start::CheckAll {
                options,
                env,
                key_files,
                concurrency,
            } => {
                return Ok(Self {
                    targets: options.resolve(&Overrides::default(), &host(env, key_files))?,
                    concurrency: batch::concurrency(concurrency)?,
                });
            }
        };
        Ok(Self {
            targets: vec![target?],
            concurrency: 1,
        })
    }

    /// The way to the target at `index`, as JSON.
    pub fn route(&self, index: u32) -> Result<String, InputError> {
        Ok(to_json(&self.target(index)?.route))
    }

    /// The machine of the target at `index`.
    pub fn machine(&self, index: u32, seed: u32) -> Result<Machine, InputError> {
        Ok(Machine::new(self.target(index)?, seed))
    }

    fn target(&self, index: u32) -> Result<&Target, InputError> {
        let target = self.targets.get(index as usize);
        target.ok_or_else(|| InputError::new("index", "names no target"))
    }
}

/// The methods of a [`Machine`].
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Method {
    Request,
    Poll,
    Progress,
    Head {
        status: u16,
        headers: Option<Strings>,
        tunnel: Option<bool>,
        unix_ms: u64,
    },
    End,
    Fault {
        fault: Fault,
        at_proxy: Option<bool>,
    },
    Warn {
        warning: Warning,
    },
}

/// Calls a machine's method. Each that tells of an event answers with the time until which to read on.
pub fn call_machine(
    machine: &mut Machine,
    name: &str,
    now: f64,
    arguments: &str,
) -> Result<String, InputError> {
    let now = time(now)?;
    match parse(name, arguments)? {
        Method::Request => return Ok(to_json(&machine.request())),
        Method::Poll => return Ok(to_json(&machine.poll(now))),
        Method::Progress => return Ok(to_json(&machine.take_progress())),
        Method::Head {
            status,
            headers,
            tunnel,
            unix_ms,
        } => {
            let headers = Vec::from_iter(headers.unwrap_or_default());
            machine.handle_head(
                now,
                Head {
                    status,
                    headers,
                    tunnel: tunnel == Some(true),
                    unix_ms,
                },
            );
        }
        Method::End => machine.handle_end(now),
        Method::Fault {
            fault,
            at_proxy: Some(true),
        } => machine.handle_fault(now, Failure::at_proxy(fault)),
        Method::Fault { fault, .. } => machine.handle_fault(now, fault.into()),
        Method::Warn { warning } => machine.warn(warning),
    }
    Ok(to_json(&machine.read_until()))
}

/// Passes body bytes to a machine, and says until when to read on.
pub fn handle_body(
    machine: &mut Machine,
    now: f64,
    bytes: &[u8],
) -> Result<Option<f64>, InputError> {
    machine.handle_body(time(now)?, bytes);
    Ok(machine.read_until().map(|until| until as f64))
}

fn time(now: f64) -> Result<u64, InputError> {
    let is_a_time = (0.0..=u32::MAX.into()).contains(&now);
    ensure(
        is_a_time,
        "now",
        "expected the milliseconds since the run began",
    )?;
    Ok(now as u64)
}
