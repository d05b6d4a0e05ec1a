//! The commands that answer each line of their input with one: `simulate` and `call`.

use std::{
    io::{BufRead, BufReader, Read},
    path::Path,
};

use policy_core::{Audience, InputError, MAX_INPUT_BYTES, Simulation, ffi, read_json, to_json};

use crate::{
    exit::Exit,
    input::files::{open, unreadable},
    output::{Reader, print, print_error},
};

/// What errors call the input.
const ARGUMENT: &str = "FILE";

pub fn simulate(path: &Path) -> Result<Exit, InputError> {
    answer_lines(path, |line| {
        let simulation: Simulation = read_json(line)?;
        Ok(to_json(&simulation.run(Audience::Cli)?))
    })
}

pub fn call() -> Result<Exit, InputError> {
    answer_lines(Path::new("-"), |line| {
        let (name, arguments) = line.split_once(' ').unwrap_or((line, "[]"));
        ffi::call(name, arguments)
    })
}

/// A bad line gets an error in its place, and the rest still run.
fn answer_lines(
    path: &Path,
    answer: impl Fn(&str) -> Result<String, InputError>,
) -> Result<Exit, InputError> {
    let input = open(path).map_err(|error| unreadable(ARGUMENT, &error))?;
    let mut input = BufReader::new(input);
    let mut exit = Exit::SUCCESS;
    for number in 1.. {
        let Some(line) = next_line(&mut input, number)? else {
            break;
        };
        if line.is_empty() {
            continue;
        }
        let reply = answer(&line).unwrap_or_else(|error| {
            exit = Exit::USAGE;
            print_error(&on_line(number, &error.to_string()));
            serde_json::json!({ "error": error.to_string(), "line": number }).to_string()
        });
        if print(&(reply + "\n"))? == Reader::Gone {
            break;
        }
    }
    Ok(exit)
}

/// The line without the spaces around it, or none at the end of the input.
fn next_line(input: &mut impl BufRead, number: u64) -> Result<Option<String>, InputError> {
    let mut bytes = Vec::new();
    let mut start = input.take(MAX_INPUT_BYTES as u64 + 1);
    let read = start.read_until(b'\n', &mut bytes);
    let length = read.map_err(|error| unreadable(ARGUMENT, &error))?;
    if length > MAX_INPUT_BYTES {
        return Err(on_line(number, "is larger than 32 MiB"));
    }
    let (line, _) = encoding_rs::UTF_8.decode_with_bom_removal(&bytes);
    Ok((length > 0).then(|| line.trim().to_owned()))
}

fn on_line(number: u64, problem: &str) -> InputError {
    InputError::new(&format!("line {number}"), problem)
}
