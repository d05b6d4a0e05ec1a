//! Reading users' files. An error names the flag and not the path, which may be a misplaced key.

use std::{fs::File, io::Read, path::Path};

use policy_core::InputError;

/// The most that a key, policy or OpenClaw file may hold.
pub const SMALL_FILE_BYTES: usize = 1 << 20;

pub fn unreadable(flag: &str, error: &std::io::Error) -> InputError {
    InputError::new(flag, &format!("cannot read the file: {error}"))
}

/// The text of a file that says nothing if blank, as a failed export leaves it.
pub fn read_config(flag: &str, path: &Path, limit: usize) -> Result<String, InputError> {
    let text = read_text(flag, path, limit)?;
    if text.trim().is_empty() {
        Err(InputError::new(flag, "the file is empty"))
    } else {
        Ok(text)
    }
}

/// A file's text: UTF-8, or what its byte order mark says.
pub fn read_text(flag: &str, path: &Path, limit: usize) -> Result<String, InputError> {
    let mut bytes = Vec::new();
    let read =
        File::open(path).and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes));
    if read.map_err(|error| unreadable(flag, &error))? > limit {
        return Err(InputError::new(
            flag,
            &format!("the file is larger than {} MiB", limit >> 20),
        ));
    }
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) if !text.contains('\0') => Ok(text.into_owned()),
        _ => Err(InputError::new(
            flag,
            "the file is not UTF-8 text; save it as UTF-8",
        )),
    }
}
