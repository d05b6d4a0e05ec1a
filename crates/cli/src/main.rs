//! The `inferprobe` command: arguments, files and output formats.

mod args;
mod check;
mod denied;
mod document;
mod files;
mod format;
mod many;
mod offline;
mod openclaw;
mod options;
mod output;
mod progress;
mod signal;
mod usage;

use std::{io::Write, process::ExitCode};

use args::{Cli, Command};
use clap::{CommandFactory, Parser};
use policy_core::{InputError, Preset};

/// Bad usage or an unreadable file.
const USAGE_EXIT: u8 = 2;

/// A command's exit code, or why it could not run.
type Exit = Result<u8, InputError>;

fn main() -> ExitCode {
    let cli = Cli::try_parse().unwrap_or_else(|error| usage::without_values(error).exit());
    let exit = match cli.command {
        Command::Check(args) => probe(&args, Preset::Smoke),
        Command::Wait(args) => probe(&args, Preset::Wait),
        Command::Denied(args) => denied::run(&args),
        Command::Budget(args) => offline::budget(&args),
        Command::Explain(args) => offline::explain(&args),
        Command::Simulate { file } => offline::simulate(file.as_deref()),
        Command::Call => offline::call(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "inferprobe", &mut script);
            output::print(&String::from_utf8_lossy(&script)).map(|()| 0)
        }
    };
    ExitCode::from(exit.unwrap_or_else(|error| {
        let _ = writeln!(std::io::stderr(), "error: {error}");
        USAGE_EXIT
    }))
}

fn probe(args: &args::Probe, preset: Preset) -> Exit {
    match &args.many.targets {
        Some(path) => many::run(args, path, preset),
        None => check::run(args, preset),
    }
}
