//! Where results go: standard output, or a file that is replaced whole.

use std::{
    fs::{self, File, Permissions},
    io::{self, Write},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

use policy_core::InputError;
use tempfile::NamedTempFile;

fn unwritable(name: &str, error: &io::Error) -> InputError {
    InputError::new(name, &format!("cannot write: {error}"))
}

/// Writes to standard output, and says whether it still has a reader. One that left, as `head` does, is no error.
pub fn print_more(text: &str) -> Result<bool, InputError> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(unwritable("standard output", &error))
        }
        written => Ok(written.is_ok()),
    }
}

pub fn print(text: &str) -> Result<(), InputError> {
    print_more(text).map(drop)
}

/// A file to fill at the end of a run, checked at its start so that no request goes to waste.
pub struct Destination {
    flag: &'static str,
    path: PathBuf,
    secret: bool,
    /// A device or a pipe, which must not be replaced.
    special: bool,
}

impl Destination {
    pub fn check(flag: &'static str, path: &Path, secret: bool) -> Result<Self, InputError> {
        // A link stays a link; the file behind it is replaced.
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let folder = path.is_dir() || path.as_os_str().as_encoded_bytes().ends_with(b"/");
        let this = Self {
            flag,
            special: path.exists() && !path.is_file(),
            path,
            secret,
        };
        let trial = match this.special {
            _ if folder => Err(io::ErrorKind::IsADirectory.into()),
            true => Ok(()),
            false => this.temporary().map(drop),
        };
        trial
            .map(|()| this)
            .map_err(|error| unwritable(flag, &error.kind().into()))
    }

    fn temporary(&self) -> io::Result<NamedTempFile> {
        let folder = self
            .path
            .parent()
            .filter(|folder| !folder.as_os_str().is_empty())
            .unwrap_or(Path::new("."));
        let mode = Permissions::from_mode(if self.secret { 0o600 } else { 0o666 });
        tempfile::Builder::new()
            .prefix(".inferprobe-")
            .permissions(mode)
            .tempfile_in(folder)
    }

    pub fn replace(&self, bytes: &[u8]) -> Result<(), InputError> {
        let write = || {
            if self.special {
                return File::options()
                    .write(true)
                    .open(&self.path)?
                    .write_all(bytes);
            }
            let mut file = self.temporary()?;
            if let Some(old) = fs::metadata(&self.path).ok().filter(|_| !self.secret) {
                file.as_file().set_permissions(old.permissions())?;
            }
            file.write_all(bytes)?;
            file.as_file().sync_all()?;
            file.persist(&self.path)
                .map(drop)
                .map_err(|error| error.error)
        };
        write().map_err(|error| unwritable(self.flag, &error.kind().into()))
    }
}

/// The destination of `--output`, or standard output.
pub struct Output(Option<Destination>);

impl Output {
    pub fn check(path: Option<&Path>) -> Result<Self, InputError> {
        path.map(|path| Destination::check("--output", path, false))
            .transpose()
            .map(Self)
    }

    pub fn is_stdout(&self) -> bool {
        self.0.is_none()
    }

    pub fn finish(&self, text: &str) -> Result<(), InputError> {
        let Some(file) = &self.0 else {
            return print(text);
        };
        // The requests were made, so their result is printed rather than lost.
        file.replace(text.as_bytes())
            .inspect_err(|_| drop(print(text)))
    }
}
