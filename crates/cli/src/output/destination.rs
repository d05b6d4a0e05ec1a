//! What the path in `--output` or `--dump-body` stands for.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use rustix::io::Errno;

use super::descriptor::Descriptor;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

pub enum Destination {
    /// Written to where it stands. The file behind it is often a log that others write to as well.
    Descriptor(Descriptor),
    /// A named pipe, a device or another process's descriptor: opened and written to.
    Stream(PathBuf),
    /// A regular file, which may not exist yet: replaced whole.
    File(PathBuf),
}

impl Destination {
    /// Links are followed one at a time: `/dev/stdout` leads on past its descriptor to a file, and
    /// a dangling link leads to a file that is yet to be made.
    pub fn of(path: &Path) -> io::Result<Self> {
        if path == Path::new("-") {
            return Ok(Self::Descriptor(Descriptor::STDOUT));
        }
        let mut path = path.to_owned();
        for _ in 0..MAX_LINKS {
            if path.is_dir() || path.as_os_str().as_encoded_bytes().ends_with(b"/") {
                return Err(io::ErrorKind::IsADirectory.into());
            }
            let plain = in_real_folder(&path);
            if let Some(number) = own_descriptor(&plain) {
                return Descriptor::inherited(number).map(Self::Descriptor);
            }
            if plain.starts_with("/proc") && folder_of(&plain).ends_with("fd") {
                return fs::metadata(&path).map(|_| Self::Stream(path));
            }
            match fs::read_link(&path) {
                Ok(next) => path = folder_of(&path).join(next),
                Err(_) => return Self::at_end_of_links(path),
            }
        }
        Err(Errno::LOOP.into())
    }

    fn at_end_of_links(path: PathBuf) -> io::Result<Self> {
        match fs::metadata(&path) {
            Ok(found) if !found.is_file() => Ok(Self::Stream(path)),
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
            _ => Ok(Self::File(path)),
        }
    }
}

pub fn folder_of(path: &Path) -> &Path {
    let folder = path.parent().filter(|folder| *folder != Path::new(""));
    folder.unwrap_or(Path::new("."))
}

/// The path with the links of its folder resolved, where that folder exists.
fn in_real_folder(path: &Path) -> PathBuf {
    match (fs::canonicalize(folder_of(path)), path.file_name()) {
        (Ok(folder), Some(name)) => folder.join(name),
        _ => path.to_owned(),
    }
}

/// Goes by the name alone, as shells do, so that it also holds in a sandbox with no `/dev` or `/proc`.
fn own_descriptor(path: &Path) -> Option<u16> {
    let name = path.file_name()?.to_str()?;
    let folder = folder_of(path);
    if folder == Path::new("/dev") {
        return match name {
            "stdin" => Some(0),
            "stdout" => Some(1),
            "stderr" => Some(2),
            _ => None,
        };
    }
    let is_own =
        |name| folder == Path::new(name) || fs::canonicalize(name).is_ok_and(|real| real == folder);
    let number = name.parse().ok()?;
    let own_folders = ["/dev/fd", "/proc/self/fd", "/proc/thread-self/fd"];
    own_folders.into_iter().any(is_own).then_some(number)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn descriptors_are_known_by_name() {
        let number = |path| own_descriptor(Path::new(path));
        assert_eq!(number("/dev/stdout"), Some(1));
        assert_eq!(number("/dev//stderr"), Some(2));
        assert_eq!(number("/dev/fd/7"), Some(7));
        assert_eq!(number("/proc/self/fd/1"), Some(1));
        assert_eq!(number("/dev/null"), None);
        assert_eq!(number("/dev/fd/-1"), None);
        assert_eq!(number("reports/1"), None);
    }
}
