//! Replacing a regular file, so that a reader sees the old content or the new and never half.

use std::{
    fs::{self, File, Permissions},
    io::{self, ErrorKind, Write},
    os::unix::fs::{MetadataExt, PermissionsExt, fchown},
    path::Path,
};

use tempfile::NamedTempFile;

use super::destination::folder_of;

const OWNER_ONLY: u32 = 0o600;
/// The umask is taken from this.
const ANYONE: u32 = 0o666;

/// What a file will hold, which decides who may read it.
#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    /// Holds no secret, so the file keeps its mode.
    Report,
    /// The server's own text, which may repeat a key.
    Body,
}

/// Finds out, before any request is spent, whether [`replace`] will work.
pub fn check(path: &Path, content: Content) -> io::Result<()> {
    match successor(path, content) {
        Err(error) if needs_overwriting(path, &error) => open_existing(path).map(drop),
        made => made.map(drop),
    }
}

pub fn replace(path: &Path, content: Content, bytes: &[u8]) -> io::Result<()> {
    match swap_in(path, content, bytes) {
        Err(error) if needs_overwriting(path, &error) => overwrite(path, content, bytes),
        swapped => swapped,
    }
}

fn swap_in(path: &Path, content: Content, bytes: &[u8]) -> io::Result<()> {
    let file = successor(path, content)?;
    file.as_file().write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}

/// An empty file beside `path`, with the owner, group and mode that `path` is to have.
fn successor(path: &Path, content: Content) -> io::Result<NamedTempFile> {
    let mode = match content {
        Content::Report => ANYONE,
        Content::Body => OWNER_ONLY,
    };
    let file = tempfile::Builder::new()
        .prefix(".inferprobe-")
        .permissions(Permissions::from_mode(mode))
        .tempfile_in(folder_of(path))
        // The library's message quotes the path, which may be a misplaced key.
        .map_err(|error| error.kind())?;
    let Ok(old) = fs::metadata(path) else {
        return Ok(file);
    };
    let new = file.as_file().metadata()?;
    if new.uid() != old.uid() || new.gid() != old.gid() {
        fchown(&file, Some(old.uid()), Some(old.gid())).map_err(|_| ErrorKind::PermissionDenied)?;
    }
    if content == Content::Report {
        file.as_file().set_permissions(old.permissions())?;
    }
    Ok(file)
}

/// No other file can take the place of one that is another user's, stands in a folder that we may
/// not change, or is mounted into a container by itself.
fn needs_overwriting(path: &Path, error: &io::Error) -> bool {
    let is_fixed = matches!(
        error.kind(),
        ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem | ErrorKind::ResourceBusy
    );
    is_fixed && path.exists()
}

fn open_existing(path: &Path) -> io::Result<File> {
    File::options().write(true).open(path)
}

fn overwrite(path: &Path, content: Content, bytes: &[u8]) -> io::Result<()> {
    let mut file = open_existing(path)?;
    if content == Content::Body {
        file.set_permissions(Permissions::from_mode(OWNER_ONLY))?;
    }
    file.set_len(0)?;
    file.write_all(bytes)
}
