//! The descriptors that the process was started with.

use std::{
    io::{self, IsTerminal},
    os::fd::{AsFd, AsRawFd, BorrowedFd, RawFd},
};

use anstream::{AutoStream, ColorChoice};
use rustix::{
    event::{PollFd, PollFlags, poll},
    fs::{OFlags, fcntl_getfl},
    io::Errno,
    stdio,
};

use crate::format::Style;

/// Standard output, standard error, or one that a shell opened with `3>log`.
#[derive(Clone, Copy)]
pub struct Descriptor(BorrowedFd<'static>);

/// Whether anybody still reads a pipe. A reader that left, as `head` does, is no error.
#[derive(Clone, Copy, PartialEq)]
pub enum Reader {
    Present,
    Gone,
}

impl Descriptor {
    pub const STDOUT: Self = Self(stdio::stdout());
    pub const STDERR: Self = Self(stdio::stderr());

    /// Call this before the process keeps any file of its own open, which could have the number.
    pub fn inherited(number: u16) -> io::Result<Self> {
        // SAFETY: nothing closes an inherited descriptor, and a number that is not open goes no
        // further than the check below.
        let descriptor = unsafe { BorrowedFd::borrow_raw(RawFd::from(number)) };
        let flags = fcntl_getfl(descriptor).unwrap_or(OFlags::RDONLY);
        if flags.intersects(OFlags::WRONLY | OFlags::RDWR) {
            Ok(Self(descriptor))
        } else {
            Err(io::Error::other("the descriptor is not open for writing"))
        }
    }

    pub fn write(self, bytes: &[u8]) -> io::Result<Reader> {
        write_all(self.0, bytes)
    }

    /// How text for this descriptor should look, by `NO_COLOR`, `CLICOLOR_FORCE` and `TERM`.
    pub fn style(self) -> Style {
        let colours = match self.0.as_raw_fd() {
            1 => AutoStream::choice(&io::stdout()),
            2 => AutoStream::choice(&io::stderr()),
            _ => ColorChoice::Never,
        };
        Style {
            terminal: self.0.is_terminal(),
            colour: colours != ColorChoice::Never,
        }
    }
}

/// Blocks until all is written, also where the parent process made a shared pipe non-blocking.
pub fn write_all(file: impl AsFd, mut bytes: &[u8]) -> io::Result<Reader> {
    while !bytes.is_empty() {
        match rustix::io::write(&file, bytes) {
            Ok(written) => bytes = &bytes[written..],
            Err(Errno::PIPE) => return Ok(Reader::Gone),
            Err(Errno::AGAIN | Errno::INTR) => {
                let _ = poll(&mut [PollFd::new(&file, PollFlags::OUT)], None);
            }
            Err(error) => return Err(error.into()),
        }
    }
    Ok(Reader::Present)
}
