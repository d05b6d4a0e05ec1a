//! Reading users' files. An error names the flag and not the path, which may be a misplaced key.

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
    sync::mpsc,
};

use policy_core::{InputError, MAX_INPUT_BYTES};

use crate::{background::Background, deadline::Deadline};

/// The most that a key, policy or OpenClaw file may hold.
const SMALL_FILE_BYTES: usize = 1 << 20;

/// A file, or standard input if its path is `-`.
pub struct Source<'a> {
    /// What errors call it.
    flag: &'a str,
    path: &'a Path,
    max_bytes: usize,
}

impl<'a> Source<'a> {
    pub fn small(flag: &'a str, path: &'a Path) -> Self {
        Self {
            flag,
            path,
            max_bytes: SMALL_FILE_BYTES,
        }
    }

    pub fn large(flag: &'a str, path: &'a Path) -> Self {
        Self {
            flag,
            path,
            max_bytes: MAX_INPUT_BYTES,
        }
    }

    /// The text: UTF-8, or what its byte order mark says.
    pub fn read(&self, deadline: Deadline) -> Result<String, InputError> {
        let bytes = self.within_limit(self.bytes(deadline))?;
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
        if is_malformed || text.contains('\0') {
            return Err(self.error("is not UTF-8 text; save it as UTF-8"));
        }
        Ok(text.into_owned())
    }

    /// The text of a file that says nothing if it is blank, as a failed export leaves it.
    pub fn read_filled(&self, deadline: Deadline) -> Result<String, InputError> {
        let text = self.read(deadline)?;
        if text.trim().is_empty() {
            return Err(self.error("is empty"));
        }
        Ok(text)
    }

    /// Text that a person pastes: it may take any time, and stray bytes in it do no harm.
    pub fn read_pasted(&self) -> Result<String, InputError> {
        let bytes = read_past(self.path.to_owned(), self.max_bytes);
        let bytes = self.within_limit(bytes)?;
        Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
    }

    fn bytes(&self, deadline: Deadline) -> io::Result<Vec<u8>> {
        let (path, max_bytes) = (self.path.to_owned(), self.max_bytes);
        if !is_dash(&path) && path.is_file() {
            return read_past(path, max_bytes);
        }
        // A pipe blocks for as long as its writer likes.
        let (sender, receiver) = mpsc::channel();
        Background::default().run(move || drop(sender.send(read_past(path, max_bytes))));
        let late =
            |_| io::Error::other("it is a pipe or a terminal, and had not ended by the deadline");
        receiver.recv_timeout(deadline.left()).map_err(late)?
    }

    fn within_limit(&self, read: io::Result<Vec<u8>>) -> Result<Vec<u8>, InputError> {
        let bytes = read.map_err(|error| unreadable(self.flag, &error))?;
        if bytes.len() > self.max_bytes {
            return Err(self.error(&format!("is larger than {} MiB", self.max_bytes >> 20)));
        }
        Ok(bytes)
    }

    fn error(&self, problem: &str) -> InputError {
        let subject = if is_dash(self.path) {
            "standard input"
        } else {
            "the file"
        };
        InputError::new(self.flag, format!("{subject} {problem}"))
    }
}

/// A dash stands for standard input or output.
pub fn is_dash(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn open(path: &Path) -> io::Result<Box<dyn Read>> {
    if is_dash(path) {
        Ok(Box::new(io::stdin()))
    } else {
        Ok(Box::new(File::open(path)?))
    }
}

/// Reads one byte more than `max_bytes`, which shows whether there are too many.
fn read_past(path: PathBuf, max_bytes: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut start = open(&path)?.take(max_bytes as u64 + 1);
    start.read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn unreadable(flag: &str, error: &io::Error) -> InputError {
    InputError::new(flag, format!("cannot read the file: {error}"))
}
