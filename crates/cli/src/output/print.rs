//! Writes that block until they are done. They are for when no request is running.

use std::io;

use policy_core::InputError;

use super::descriptor::{Descriptor, Reader};
use crate::format::{Style, Tone};

pub const STDOUT_NAME: &str = "standard output";

pub fn print(text: &str) -> Result<Reader, InputError> {
    let written = Descriptor::STDOUT.write(text.as_bytes());
    written.map_err(|error| unwritable(STDOUT_NAME, &error))
}

pub fn print_error(error: &InputError) {
    let line = error_line(error, Descriptor::STDERR.style());
    let _ = Descriptor::STDERR.write(line.as_bytes());
}

pub fn error_line(error: &InputError, style: Style) -> String {
    format!("{} {error}\n", style.paint(Tone::Bad, "error:"))
}

pub fn unwritable(name: &str, error: &io::Error) -> InputError {
    InputError::new(name, format!("cannot write: {error}"))
}
