//! The command line.

mod help;
mod policy;
mod slips;
mod target;
mod tips;
mod values;

use std::path::PathBuf;

use clap::{Arg, ArgGroup, Args, CommandFactory, Parser, Subcommand, ValueEnum};
use policy_core::{Millis, TargetSpec};

use crate::format::Format;
pub use policy::PolicyFlags;
use target::CheckFlags;
pub use target::Endpoint;
pub use tips::KEY_IS_NO_ARGUMENT;

/// The command that was typed. Help, the version and a slip are printed, and end the process.
pub fn parse() -> Command {
    let error = match Cli::try_parse() {
        Ok(cli) => return cli.command,
        Err(error) => error,
    };
    let mut program = Cli::command();
    program.build();
    let first_word = std::env::args_os().nth(1).unwrap_or_default();
    let mut command = program
        .find_subcommand(first_word)
        .unwrap_or(&program)
        .clone();
    slips::explain(error, &mut command).exit()
}

/// Does this LLM endpoint really answer from here? If not, why, and is it worth waiting?
#[derive(Parser)]
#[command(name = "inferprobe", version, max_term_width = 100, after_help = help::MAIN)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Probe an endpoint that should be up: few requests, a fixed cost
    #[command(after_help = help::PROBE)]
    Check(Probe),
    /// Probe an endpoint that is still starting, until it answers or the deadline passes
    #[command(after_help = help::PROBE)]
    Wait(Probe),
    /// List an endpoint's models, one id a line
    #[command(after_help = help::MODELS)]
    Models(Models),
    /// Find the API, base URL and model with which an agent works, as lines for a shell
    #[command(after_help = help::DISCOVER)]
    Discover(Discover),
    /// Prove that the sandbox blocks a URL; sends no key
    #[command(after_help = help::DENIED)]
    Denied(Denied),
    /// Print how long a policy can take, and the timeout to give this process
    #[command(after_help = help::BUDGET)]
    Budget(Budget),
    /// Say what a name in a report, a status, a curl exit code or a pasted error means
    #[command(after_help = help::EXPLAIN)]
    Explain(Explain),
    /// Play scenarios against policies on a virtual clock, as JSON Lines; no network
    #[command(after_help = help::SIMULATE)]
    Simulate {
        /// Lines of {"policy": ..., "scenario": ...}; - is standard input
        #[arg(default_value = "-")]
        file: PathBuf,
    },
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// The conformance table's way into the core: lines of a function's name and its JSON arguments
    #[command(hide = true)]
    Call,
}

/// The flags that describe one endpoint, which a targets file does for itself.
const OF_ONE_TARGET: [&str; 9] = [
    "url",
    "model",
    "api",
    "api_key_env",
    "api_key_file",
    "auth",
    "header_env",
    "openclaw_config",
    "dump_body",
];

#[derive(Args)]
#[command(group = ArgGroup::new("many").args(["targets", "all_models"]))]
pub struct Probe {
    /// The model to ask [default: the only one that the server lists]
    #[arg(short, long)]
    model: Option<String>,
    /// First check that this OpenClaw config uses the probed endpoint and model
    #[arg(long, value_name = "FILE")]
    pub openclaw_config: Option<PathBuf>,
    #[command(flatten)]
    endpoint: Endpoint,
    #[command(flatten)]
    checks: CheckFlags,
    #[command(flatten)]
    pub policy: PolicyFlags,
    /// Probe every listed model, or those that match a pattern with * and ?
    #[arg(long, value_name = "GLOB", help_heading = "Many targets")]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "*")]
    #[arg(conflicts_with_all = ["model", "openclaw_config", "dump_body"])]
    pub all_models: Option<String>,
    /// Probe the targets in this TOML or JSON file; - is standard input
    #[arg(long, value_name = "FILE", help_heading = "Many targets", conflicts_with_all = OF_ONE_TARGET)]
    pub targets: Option<PathBuf>,
    /// How many targets are probed at once [default: 16]
    #[arg(
        long,
        value_name = "N",
        help_heading = "Many targets",
        requires = "many"
    )]
    #[arg(value_parser = values::concurrency, allow_hyphen_values = true)]
    pub concurrency: Option<u32>,
    #[command(flatten)]
    pub output: OutputFlags,
}

impl Probe {
    pub fn spec(&self) -> TargetSpec {
        self.endpoint.spec_with(&self.model, &self.checks)
    }
}

#[derive(Args)]
pub struct Models {
    #[command(flatten)]
    pub endpoint: Endpoint,
    #[command(flatten)]
    pub policy: PolicyFlags,
    #[command(flatten)]
    pub output: OutputFlags,
}

#[derive(Args)]
#[command(mut_args = for_discover)]
pub struct Discover {
    /// The model to ask [default: the only one that the server lists]
    #[arg(short, long)]
    model: Option<String>,
    #[command(flatten)]
    endpoint: Endpoint,
    #[command(flatten)]
    checks: CheckFlags,
    #[command(flatten)]
    pub policy: PolicyFlags,
    #[command(flatten)]
    pub output: OutputFlags,
}

impl Discover {
    pub fn spec(&self) -> TargetSpec {
        self.endpoint.spec_with(&self.model, &self.checks)
    }
}

fn for_discover(flag: Arg) -> Arg {
    match flag.get_id().as_str() {
        // Discovery always plays an agent, so these are taken but not offered.
        "stream" | "tools" | "agent" => flag.hide(true),
        "api" => flag.help("Try only this API"),
        "auth" => flag.help("Try only this header for the key"),
        _ => flag,
    }
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct OutputFlags {
    /// The form of the result
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    pub format: Format,
    /// Write the result to this file, replacing it atomically; - is standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Save the last reply's body here, with mode 0600; it may hold secrets
    #[arg(long, value_name = "FILE")]
    pub dump_body: Option<PathBuf>,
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
    /// The form of the result
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    pub format: TextOrJson,
}

#[derive(Args)]
pub struct Budget {
    /// The budget of a run over this TOML or JSON file of targets; - is standard input
    #[arg(long, value_name = "FILE")]
    pub targets: Option<PathBuf>,
    /// How many of them are probed at once [default: 16]
    #[arg(long, value_name = "N", requires = "targets")]
    #[arg(value_parser = values::concurrency, allow_hyphen_values = true)]
    pub concurrency: Option<u32>,
    /// The form of the result
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    pub format: TextOrJson,
    #[command(flatten)]
    pub policy: PolicyFlags,
}

#[derive(Args)]
pub struct Explain {
    /// A name from a report, an HTTP status, curl:EXIT, or - to read a pasted error from standard
    /// input. One of causes, reasons, defects, decisions and warnings lists all of its kind
    #[arg(default_value = "causes")]
    pub subject: Vec<String>,
    /// The form of the result
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    pub format: TextOrJson,
}

/// The formats of the commands that print one small result.
#[derive(Clone, Copy, Default, ValueEnum)]
pub enum TextOrJson {
    #[default]
    Text,
    Json,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_flags_are_consistent() {
        Cli::command().debug_assert();
    }
}
