//! Running the prober as a child in a sandbox: its argv, and what its result means.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    config::{TargetSpec, Task},
    diagnose::{Audience, Cause},
    input::{InputError, ensure, flag, looks_like_variable, trimmed, unquoted},
    json::{to_json, to_tree},
    policy::{PolicyInput, Preset, Verdict},
    report::{Outcome, Report, parse_report},
    route::{Url, header_name},
};

/// OpenShell's limit for one argument.
const MAX_ARGUMENT_BYTES: usize = 32 << 10;

/// What to run inside the sandbox, beside the target.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[cfg_attr(feature = "codegen", derive(ts_rs::TS), ts(optional_fields))]
pub struct SandboxPaths {
    /// The prober; by default `inferprobe`, found on the sandbox's PATH.
    pub binary: Option<String>,
    /// What to find out: `check` (the default), `models` or `discover`.
    #[cfg_attr(
        feature = "codegen",
        ts(optional, type = r#""check" | "models" | "discover""#)
    )]
    pub command: Option<Task>,
    /// An OpenClaw config to check first.
    pub openclaw_config: Option<String>,
}

/// A command to run with no shell.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "codegen", derive(ts_rs::TS))]
pub struct SandboxCommand {
    /// The program and its arguments; none holds a line break or a key.
    #[cfg_attr(feature = "codegen", ts(type = "[string, ...string[]]"))]
    pub argv: Vec<String>,
    /// The timeout to give the child.
    pub timeout_ms: u64,
}

/// The command that runs a task on `spec` and prints a JSON report.
pub fn command(spec: &TargetSpec, paths: &SandboxPaths) -> Result<SandboxCommand, InputError> {
    check(spec)?;
    let model = spec.checked_model()?;
    let policy = PolicyInput::resolve(spec.policy.as_ref())?;
    let subcommand = match (paths.command.unwrap_or(Task::Check), policy.preset) {
        (Task::Denied, _) => {
            return Err(InputError::new(
                "command",
                "expected check, models or discover",
            ));
        }
        (Task::Check, Preset::Wait) => "wait",
        (task, _) => task.name(),
    };

    let mut argv = Argv::default();
    argv.word("binary", paths.binary.as_deref().unwrap_or("inferprobe"))?;
    argv.word("command", subcommand)?;
    if let Some(url) = spec.url.as_deref().map(trimmed) {
        argv.word("url", unquoted(url).map_or(url, trimmed))?;
    }
    argv.option("model", model.as_deref())?;
    argv.option("api", spec.api.map(|api| api.name()))?;
    argv.checks(spec)?;
    argv.option("policy", spec.policy.as_ref().map(to_json).as_deref())?;
    argv.access(spec)?;
    argv.option("openclawConfig", paths.openclaw_config.as_deref())?;
    argv.option("format", Some("json"))?;
    Ok(SandboxCommand {
        argv: argv.0,
        timeout_ms: policy.deadline_ms + policy.overhead_ms,
    })
}

/// Refuses here what the child would refuse, and whatever would put a secret in its argv.
fn check(spec: &TargetSpec) -> Result<(), InputError> {
    ensure(
        spec.api_key.is_none(),
        "apiKey",
        "would show in the process list; use apiKeyEnv or apiKeyFile",
    )?;
    ensure(
        spec.headers.is_none(),
        "headers",
        "would show in the process list; use headerEnv",
    )?;
    ensure(
        spec.name.is_none(),
        "name",
        "applies only to a list of targets",
    )?;
    spec.ensure_one_key()?;
    spec.checks.validate()?;
    spec.identity()?;
    spec.checked_addresses()?;
    if let Some(text) = &spec.url {
        let url = Url::typed(text).map_err(|error| error.within("url"))?;
        ensure(
            url.login().is_none(),
            "url",
            "its userinfo would show in the process list; use headerEnv",
        )?;
        spec.api_for(&url)?;
    }
    Ok(())
}

#[derive(Default)]
struct Argv(Vec<String>);

impl Argv {
    fn word(&mut self, field: &str, word: &str) -> Result<(), InputError> {
        ensure(
            !word.contains(char::is_control),
            field,
            "holds a line break or control character",
        )?;
        ensure(
            word.len() < MAX_ARGUMENT_BYTES,
            field,
            "is longer than 32 KiB",
        )?;
        self.0.push(word.to_owned());
        Ok(())
    }

    /// A value is joined to its flag, so that a leading dash cannot make it a flag.
    fn option(&mut self, field: &str, value: Option<&str>) -> Result<(), InputError> {
        value.map_or(Ok(()), |value| {
            self.word(field, &format!("{}={value}", flag(field)))
        })
    }

    /// Each check has the flag of its own name, so a new one needs no code here.
    fn checks(&mut self, spec: &TargetSpec) -> Result<(), InputError> {
        let checks = to_tree(&spec.checks);
        for (field, value) in checks.as_object().into_iter().flatten() {
            match value {
                Value::Null | Value::Bool(false) => {}
                Value::Bool(true) => self.word(field, &flag(field))?,
                Value::Array(names) => names
                    .iter()
                    .try_for_each(|name| self.option(field, name.as_str()))?,
                other => self.option(field, Some(&other.to_string()))?,
            }
        }
        Ok(())
    }

    fn access(&mut self, spec: &TargetSpec) -> Result<(), InputError> {
        self.option("auth", spec.auth.map(|auth| auth.name()))?;
        if let Some(name) = &spec.api_key_env {
            self.option("apiKeyEnv", Some(variable(name, "apiKeyEnv")?))?;
        }
        self.option("apiKeyFile", spec.api_key_file.as_deref())?;
        for (header, name) in spec.header_env.iter().flatten() {
            let header = header_name(header).map_err(|error| error.within("headerEnv"))?;
            self.option(
                "headerEnv",
                Some(&format!("{header}={}", variable(name, "headerEnv")?)),
            )?;
        }
        self.option("cacert", spec.cacert.as_deref())?;
        self.option("cert", spec.cert.as_deref())?;
        self.option("key", spec.key.as_deref())?;
        let mut addresses = spec.checked_addresses()?.into_iter();
        addresses.try_for_each(|address| self.option("address", Some(&address.to_string())))
    }
}

/// Keeps a key that was given in place of its variable's name out of the argv.
fn variable<'a>(name: &'a str, field: &str) -> Result<&'a str, InputError> {
    let name = name.trim();
    let problem = "expected a variable's name made of short words, not its value";
    ensure(looks_like_variable(name), field, problem).map(|()| name)
}

/// How a child process ended.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ChildResult {
    /// Its exit code.
    pub status: Option<u32>,
    /// What it printed.
    pub stdout: Option<String>,
    /// The signal that ended it.
    pub signal: Option<String>,
    /// The code of Node's error, such as `ENOENT` or `ETIMEDOUT`.
    pub error_code: Option<String>,
}

/// The child's report or, if it gave none, a `not_run` report that says why.
pub fn read_report(child: &ChildResult) -> Report {
    let cause = match (child.error_code.as_deref(), child.status) {
        (Some("ETIMEDOUT"), _) | (_, Some(124)) => Cause::ProberTimedOut,
        (Some("ENOENT" | "EACCES" | "ENOEXEC"), _) | (_, Some(126 | 127)) => Cause::ProberMissing,
        (_, Some(129..=192)) | (None, None) => Cause::ProberKilled,
        _ if child.signal.is_some() => Cause::ProberKilled,
        _ => Cause::ProberFailed,
    };
    let agrees = |report: &Report| child.status == Some(report.verdict.exit_code().into());
    if cause == Cause::ProberFailed
        && let Some(report) = printed_report(child).filter(agrees)
    {
        return report;
    }
    let mut report = Report::new(Verdict::NotRun, Some(cause));
    report.advise(Audience::Node);
    report
}

/// A sandbox's exec command may print lines of its own around the report.
fn printed_report(child: &ChildResult) -> Option<Report> {
    child.stdout.as_deref()?.lines().rev().find_map(|line| {
        let object = line.get(line.find('{')?..=line.rfind('}')?)?;
        parse_report(object, Audience::Node)
            .ok()
            .and_then(Outcome::into_report)
    })
}
