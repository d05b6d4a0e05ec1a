//! What each command does.

mod all_models;
mod budget;
mod check;
mod denied;
mod discovery;
mod explain;
mod lines;
mod many;
mod single;

use clap::CommandFactory;
use clap_complete::Shell;
use policy_core::{InputError, Preset};

use crate::{
    args::{Cli, Command},
    exit::Exit,
    output::print,
};

/// The command's exit code, or why it could not run.
pub fn run(command: Command) -> Result<Exit, InputError> {
    match command {
        Command::Check(args) => check::run(&args, Preset::Smoke),
        Command::Wait(args) => check::run(&args, Preset::Wait),
        Command::Models(args) => discovery::models(&args),
        Command::Discover(args) => discovery::discover(&args),
        Command::Denied(args) => denied::run(&args),
        Command::Budget(args) => budget::run(&args),
        Command::Explain(args) => explain::run(&args),
        Command::Simulate { file } => lines::simulate(&file),
        Command::Call => lines::call(),
        Command::Completions { shell } => completions(shell),
    }
}

fn completions(shell: Shell) -> Result<Exit, InputError> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "inferprobe", &mut script);
    print(&String::from_utf8_lossy(&script))?;
    Ok(Exit::SUCCESS)
}
