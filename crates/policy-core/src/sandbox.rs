//! Running the prober as a child in a sandbox: its argv, and what its result means.

use serde::Serialize;

use crate::{
    Cause, FromJson, InputError, Preset, Report, TargetSpec, Verdict,
    input::{ensure, from_object},
    parse_json,
    report::SCHEMA_VERSION,
    target::{Url, header_name},
    to_json,
};

/// OpenShell's limit for one argument.
const MAX_ARGUMENT_BYTES: usize = 32 << 10;

/// Paths inside the sandbox.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "codegen", derive(ts_rs::TS), ts(optional_fields))]
#[cfg_attr(feature = "codegen", ts(rename_all = "camelCase"))]
pub struct SandboxPaths {
    /// The prober; by default `inferprobe`, found on the sandbox's PATH.
    pub binary: Option<String>,
    /// A file that holds the key.
    pub api_key_file: Option<String>,
    /// An OpenClaw config to check first.
    pub openclaw_config: Option<String>,
}

from_object!(strict SandboxPaths { binary, api_key_file, openclaw_config });

/// A command to run with no shell.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "codegen", derive(ts_rs::TS))]
pub struct SandboxCommand {
    /// The program and its arguments; none holds a line break or a key.
    pub argv: Vec<String>,
    /// The timeout to give the child.
    pub timeout_ms: u64,
}

/// The command that probes `spec` and prints a JSON report.
pub fn command(spec: &TargetSpec, paths: &SandboxPaths) -> Result<SandboxCommand, InputError> {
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
    ensure(
        spec.api_key_env.is_none() || paths.api_key_file.is_none(),
        "apiKeyEnv",
        "cannot stand beside another key",
    )?;
    let url = spec
        .url
        .as_deref()
        .map(|url| Url::parse(url, "url"))
        .transpose()?;
    let has_userinfo = url.as_ref().is_some_and(|url| url.credentials.is_some());
    ensure(
        !has_userinfo,
        "url",
        "its userinfo would show in the process list; use headerEnv",
    )?;
    let (ask, policy) = (spec.ask(url.as_ref())?, spec.resolve_policy()?);

    let mut argv = Vec::new();
    // A value is joined to its flag, so that a leading dash cannot make it a flag.
    let mut push = |field: &str, flag: &str, value: Option<&str>| {
        let Some(value) = value else { return Ok(()) };
        ensure(
            !value.contains(char::is_control),
            field,
            "holds a line break or control character",
        )?;
        ensure(
            flag.len() + value.len() < MAX_ARGUMENT_BYTES,
            field,
            "is longer than 32 KiB",
        )?;
        argv.push([flag, value].concat());
        Ok::<_, InputError>(())
    };
    let switch = |on: bool| on.then_some("");
    push(
        "binary",
        "",
        Some(paths.binary.as_deref().unwrap_or("inferprobe")),
    )?;
    push(
        "policy",
        "",
        Some(if policy.preset == Preset::Wait {
            "wait"
        } else {
            "check"
        }),
    )?;
    push("url", "", spec.url.as_deref().map(str::trim))?;
    push("model", "--model=", Some(&ask.model))?;
    push("api", "--api=", spec.api.map(|api| api.name()))?;
    push("stream", "--stream", switch(ask.stream))?;
    push("tools", "--tools", switch(ask.tools))?;
    push("expectModel", "--expect-model", switch(ask.expect_model))?;
    push(
        "policy",
        "--policy=",
        spec.policy
            .as_ref()
            .map(|policy| to_json(&policy.0))
            .as_deref(),
    )?;
    push("auth", "--auth=", spec.auth.map(|auth| auth.name()))?;
    push(
        "apiKeyEnv",
        "--api-key-env=",
        spec.api_key_env
            .as_deref()
            .map(|name| variable(name, "apiKeyEnv"))
            .transpose()?,
    )?;
    push(
        "apiKeyFile",
        "--api-key-file=",
        paths.api_key_file.as_deref(),
    )?;
    for (name, value) in spec.header_env.iter().flat_map(|given| &given.0) {
        let pair = format!(
            "{}={}",
            header_name(name, "headerEnv")?,
            variable(value, "headerEnv")?
        );
        push("headerEnv", "--header-env=", Some(&pair))?;
    }
    push("cacert", "--cacert=", spec.cacert.as_deref())?;
    push(
        "openclawConfig",
        "--openclaw-config=",
        paths.openclaw_config.as_deref(),
    )?;
    push("", "--format=json", Some(""))?;
    Ok(SandboxCommand {
        argv,
        timeout_ms: policy.deadline_ms + policy.overhead_ms,
    })
}

/// Keeps a key that was given in place of its variable's name out of the argv, where its form shows that.
fn variable<'a>(name: &'a str, field: &str) -> Result<&'a str, InputError> {
    let name = name.trim();
    let plain = !name.is_empty()
        && name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    ensure(plain, field, "expected a variable's name, not its value").map(|()| name)
}

/// How a child process ended.
#[derive(Clone, Debug, Default)]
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

from_object!(strict ChildResult { status, stdout, signal, error_code });

/// The child's report or, if it gave none, a `not_run` report that says why.
pub fn read_report(child: &ChildResult) -> Report {
    // A sandbox's exec command may print lines of its own around the report.
    let mut lines = child.stdout.as_deref().unwrap_or_default().lines().rev();
    let report =
        lines.find_map(|line| parse_report(line.get(line.find('{')?..=line.rfind('}')?)?).ok());
    let cause = match (child.error_code.as_deref(), child.status) {
        (Some("ETIMEDOUT"), _) | (_, Some(124)) => Cause::ProberTimedOut,
        (Some("ENOENT" | "EACCES" | "ENOEXEC"), _) | (_, Some(126 | 127)) => Cause::ProberMissing,
        (_, Some(129..=192)) | (None, None) => Cause::ProberKilled,
        _ if child.signal.is_some() => Cause::ProberKilled,
        (_, status) => match report {
            Some(report) if status == Some(report.verdict.exit_code().into()) => return report,
            _ => Cause::ProberFailed,
        },
    };
    Report::new(Verdict::NotRun, Some(cause)).hinted()
}

/// Reads a stored report. The hint is made afresh, so that no text but the name is taken on trust.
pub fn parse_report(text: &str) -> Result<Report, InputError> {
    let report = Report::from_json(&parse_json(text.trim_start_matches('\u{feff}'))?)?;
    ensure(
        report.schema_version == SCHEMA_VERSION,
        "schemaVersion",
        "is not one that this release reads",
    )?;
    let ready = report.verdict == Verdict::Ready;
    ensure(
        report.interrupted || ready == report.cause.is_none(),
        "cause",
        "does not fit the verdict",
    )?;
    Ok(report.hinted())
}
