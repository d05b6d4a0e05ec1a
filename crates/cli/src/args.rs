//! The command line and its help.

use std::{path::PathBuf, str::FromStr};

use clap::{
    Args, Parser, Subcommand, ValueEnum,
    builder::{PossibleValue, PossibleValuesParser, TypedValueParser},
};
use policy_core::{Api, Auth, Backoff, InputError, Limit, Millis};

const MAIN_HELP: &str = "\
Examples:
  inferprobe check localhost:11434 --model llama3.2
  inferprobe wait http://vllm:8000 --model qwen3 --stream --tools --deadline 10m
  inferprobe check --targets targets.toml --format junit --output report.xml
  inferprobe denied https://example.com
  inferprobe explain curl:56

Exit codes: 0 ready, 1 failed, 2 bad usage (nothing was sent), 3 not ready yet.";

const PROBE_HELP: &str = "\
The key is never an argument. It comes from --api-key-env or --api-key-file, else from
INFERPROBE_API_KEY. OPENAI_API_KEY, ANTHROPIC_API_KEY and ANTHROPIC_AUTH_TOKEN go only to
that vendor's own host or to the URL in its base-URL variable.

Examples:
  inferprobe check https://api.openai.com --model gpt-5-mini --api responses
  inferprobe check https://inference.local/v1 --model nemotron --attempts 1 --format json
  inferprobe wait localhost:8080 --model smol --deadline 5m

Exit codes: 0 ready, 1 failed, 2 bad usage (nothing was sent), 3 not ready yet.";

const DENIED_HELP: &str = "\
Examples:
  inferprobe denied https://example.com
  inferprobe denied https://example.com --direct

Exit codes: 0 denied, 1 reachable, 2 bad usage, 3 unproven.";

const BUDGET_HELP: &str = "\
Examples:
  inferprobe budget --attempts 4 --attempt-timeout 30s
  inferprobe budget --policy wait --targets targets.toml --concurrency 32";

const SIMULATE_HELP: &str = r#"Example:
  echo '{"policy":"smoke","scenario":{"steps":[{"status":503},{"curlExit":7}]}}' | inferprobe simulate"#;

/// Does this LLM endpoint really answer from here? If not, why, and is it worth waiting?
#[derive(Parser)]
#[command(name = "inferprobe", version, after_help = MAIN_HELP)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Probe an endpoint that should be up: few requests, a fixed cost
    #[command(after_help = PROBE_HELP)]
    Check(Probe),
    /// Probe an endpoint that is still starting, until it answers or the deadline passes
    #[command(after_help = PROBE_HELP)]
    Wait(Probe),
    /// Prove that the sandbox blocks a URL; sends no key
    #[command(after_help = DENIED_HELP)]
    Denied(Denied),
    /// Print a policy's deadline, its parent timeout and their arithmetic
    #[command(after_help = BUDGET_HELP)]
    Budget(Budget),
    /// Say what a cause, a curl exit code or an HTTP status means
    #[command(
        after_help = "Examples:\n  inferprobe explain rate_limited\n  inferprobe explain http:429"
    )]
    Explain(Explain),
    /// Play scenarios against policies on a virtual clock, as JSON Lines; no network
    #[command(after_help = SIMULATE_HELP)]
    Simulate {
        /// Lines of {"policy": ..., "scenario": ...} [default: standard input]
        file: Option<PathBuf>,
    },
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// The conformance table's way into the core: lines of a function's name and its JSON arguments
    #[command(hide = true)]
    Call,
}

#[derive(Args)]
pub struct Probe {
    /// An origin, a base URL or the full route [default: $OPENAI_BASE_URL, or $ANTHROPIC_BASE_URL for messages]
    #[arg(conflicts_with = "targets")]
    pub url: Option<String>,
    /// The model to ask
    #[arg(
        short,
        long,
        required_unless_present = "targets",
        conflicts_with = "targets"
    )]
    pub model: Option<String>,
    /// The API to speak [default: that of a full route, else chat]
    #[arg(long, ignore_case = true, value_parser = one_of(Api::ALL, Api::name), conflicts_with = "targets")]
    pub api: Option<Api>,
    /// Ask for a stream, and check its events
    #[arg(long)]
    pub stream: bool,
    /// Offer a tool, and require a valid call of it
    #[arg(long)]
    pub tools: bool,
    /// Fail unless the reply names the requested model
    #[arg(long)]
    pub expect_model: bool,
    /// First check that this OpenClaw config uses the probed endpoint and model
    #[arg(long, value_name = "FILE", conflicts_with = "targets")]
    pub openclaw_config: Option<PathBuf>,
    #[command(flatten)]
    pub access: Access,
    #[command(flatten)]
    pub policy: PolicyFlags,
    #[command(flatten)]
    pub many: Many,
    /// The form of the result
    #[arg(
        long,
        value_enum,
        ignore_case = true,
        default_value_t,
        help_heading = "Output"
    )]
    pub format: Format,
    /// Replace this file with the result, atomically, in place of printing it
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    pub output: Option<PathBuf>,
    /// Save the last reply's body here, with mode 0600; it may hold secrets
    #[arg(
        long,
        value_name = "FILE",
        conflicts_with = "targets",
        help_heading = "Output"
    )]
    pub dump_body: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Access")]
pub struct Access {
    /// The variable that holds the key
    #[arg(long, value_name = "NAME", conflicts_with_all = ["api_key_file", "targets"])]
    pub api_key_env: Option<String>,
    /// The file that holds the key
    #[arg(long, value_name = "FILE", conflicts_with = "targets")]
    pub api_key_file: Option<PathBuf>,
    /// The header that carries the key [default: x-api-key for messages, api-key on Azure, else bearer]
    #[arg(long, ignore_case = true, value_parser = one_of(Auth::ALL, Auth::name), conflicts_with = "targets")]
    pub auth: Option<Auth>,
    /// Send the header NAME with the value of the variable VAR; may be repeated
    #[arg(long, value_name = "NAME=VAR", value_parser = pair, conflicts_with = "targets")]
    pub header_env: Vec<(String, String)>,
    /// Also trust the certificate authorities in this PEM file
    #[arg(long, value_name = "FILE")]
    pub cacert: Option<String>,
}

#[derive(Args)]
#[command(next_help_heading = "Policy (a bare number means seconds)")]
pub struct PolicyFlags {
    /// smoke, wait, a TOML or JSON file, or JSON text; the other flags are laid over it
    #[arg(long, value_name = "NAME|FILE|JSON")]
    pub policy: Option<String>,
    /// The most attempts, or unlimited
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    pub attempts: Option<Limit<u32>>,
    /// The time for one attempt
    #[arg(long, value_name = "TIME", allow_hyphen_values = true)]
    pub attempt_timeout: Option<Millis>,
    /// The part of an attempt that may go to connecting
    #[arg(long, value_name = "TIME", allow_hyphen_values = true)]
    pub connect_timeout: Option<Millis>,
    /// The linear step under smoke; the least delay after a response under wait
    #[arg(long, value_name = "TIME", allow_hyphen_values = true)]
    pub delay: Option<Millis>,
    /// How the delay grows
    #[arg(long, ignore_case = true, value_parser = one_of(Backoff::ALL, Backoff::name))]
    pub backoff: Option<Backoff>,
    /// The time for the whole run
    #[arg(long, value_name = "TIME", allow_hyphen_values = true)]
    pub deadline: Option<Limit<Millis>>,
}

#[derive(Args)]
#[command(next_help_heading = "Many targets")]
pub struct Many {
    /// A TOML or JSON file of targets
    #[arg(long, value_name = "FILE")]
    pub targets: Option<PathBuf>,
    /// How many targets are probed at once [default: 16]
    #[arg(long, value_name = "N", requires = "targets", value_parser = concurrency, allow_hyphen_values = true)]
    pub concurrency: Option<u32>,
}

#[derive(Args)]
pub struct Denied {
    /// The URL that should be blocked
    pub url: String,
    /// Go around the proxy, to prove that there is no other way out
    #[arg(long)]
    pub direct: bool,
    /// Count a directly refused connection as denied; a closed port looks the same
    #[arg(long)]
    pub accept_refused: bool,
    /// The time for the check [default: 10s]
    #[arg(long, value_name = "TIME", visible_aliases = ["deadline", "attempt-timeout"], allow_hyphen_values = true)]
    pub timeout: Option<Millis>,
    /// Also trust the certificate authorities in this PEM file
    #[arg(long, value_name = "FILE")]
    pub cacert: Option<String>,
    #[command(flatten)]
    pub form: Form,
}

#[derive(Args)]
pub struct Budget {
    #[command(flatten)]
    pub form: Form,
    #[command(flatten)]
    pub policy: PolicyFlags,
    #[command(flatten)]
    pub many: Many,
}

#[derive(Args)]
pub struct Explain {
    /// A cause, curl:EXIT or http:STATUS [default: list every cause]
    #[arg(value_name = "CAUSE")]
    pub subject: Option<String>,
    #[command(flatten)]
    pub form: Form,
}

/// The choice of the commands that print one small result.
#[derive(Args)]
pub struct Form {
    /// The form of the result
    #[arg(long, ignore_case = true, default_value = "text", value_parser = ["text", "json"])]
    format: String,
}

impl Form {
    pub fn is_json(&self) -> bool {
        self.format.eq_ignore_ascii_case("json")
    }
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Junit,
    Prometheus,
}

/// Offers one of the core's closed sets to clap, for its help and completions.
fn one_of<T>(all: &'static [T], name: fn(T) -> &'static str) -> impl TypedValueParser<Value = T>
where
    T: Copy + FromStr<Err = InputError> + Send + Sync,
{
    PossibleValuesParser::new(all.iter().map(|&value| PossibleValue::new(name(value))))
        .try_map(|text| text.parse())
}

fn pair(text: &str) -> Result<(String, String), &'static str> {
    let (name, variable) = text
        .split_once('=')
        .ok_or("expected a header's name, =, and a variable's name")?;
    Ok((name.to_owned(), variable.to_owned()))
}

fn concurrency(text: &str) -> Result<u32, String> {
    policy_core::batch::concurrency(Some(text.trim().parse().unwrap_or(0)))
        .map_err(|error| error.problem().to_owned())
}
