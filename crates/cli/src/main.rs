//! The `inferprobe` command. Every rule is in `policy-core`, and every request is sent by `prober`.
//!
//! A command line is read by [`args`], and becomes the core's options in [`input`]. One of the
//! [`commands`] runs it, within a [`session`] if it sends requests. Its result is put into words by
//! [`mod@format`], and written by [`output`].

mod args;
mod background;
mod commands;
mod deadline;
mod exit;
mod format;
mod input;
mod output;
mod session;
mod signals;

use std::process::ExitCode;

use exit::Exit;

fn main() -> ExitCode {
    signals::exit_at_once();
    let exit = commands::run(args::parse()).unwrap_or_else(|error| {
        output::print_error(&error);
        Exit::USAGE
    });
    exit.into()
}
