//! Reading PEM files, in bounded time and memory.

use std::{
    fs::File,
    io::{self, ErrorKind, Read},
    path::Path,
    thread,
    time::{Duration, Instant},
};

use policy_core::{FileProblem, InputError};
use rustls::pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject};

const MAX_BYTES: u64 = 16 << 20;
/// How long a pipe, such as a shell's `<(...)`, may take to deliver.
const PIPE_TIME: Duration = Duration::from_secs(1);
const PIPE_PAUSE: Duration = Duration::from_millis(5);

/// The text of a PEM file.
pub(super) struct Pem(Vec<u8>);

impl Pem {
    /// Reads the file that the option `field` names.
    pub(super) fn read_named(path: &str, field: &str) -> Result<Self, InputError> {
        Self::read(Path::new(path)).map_err(|error| match error.kind() {
            ErrorKind::TimedOut => FileProblem::SlowPipe.of(field),
            _ => FileProblem::Unreadable.of(field),
        })
    }

    /// A pipe that does not deliver in time gives [`ErrorKind::TimedOut`].
    pub(super) fn read(path: &Path) -> io::Result<Self> {
        let file = open_without_waiting(path)?;
        let is_regular = file.metadata()?.is_file();
        let mut file = file.take(MAX_BYTES);
        let mut bytes = Vec::new();
        let began = Instant::now();
        loop {
            match file.read_to_end(&mut bytes) {
                Ok(_) if is_regular || !bytes.is_empty() => return Ok(Self::new(bytes)),
                Err(error) if error.kind() != ErrorKind::WouldBlock => return Err(error),
                // The pipe's writer has not come yet, or has not finished.
                _ => thread::sleep(PIPE_PAUSE),
            }
            if began.elapsed() > PIPE_TIME {
                return Err(ErrorKind::TimedOut.into());
            }
        }
    }

    /// PEM is ASCII, so dropping all other bytes undoes a byte-order mark and UTF-16. Lines are
    /// trimmed, since text that is copied out of YAML is indented.
    fn new(mut bytes: Vec<u8>) -> Self {
        bytes.retain(|&byte| byte.is_ascii() && byte != 0);
        let lines = bytes.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
        Self(lines.collect::<Vec<_>>().join(&b'\n'))
    }

    /// Its certificates, less any that are damaged.
    pub(super) fn certificates(&self) -> impl Iterator<Item = CertificateDer<'static>> {
        CertificateDer::pem_slice_iter(&self.0).flatten()
    }

    pub(super) fn private_key(&self) -> Option<PrivateKeyDer<'static>> {
        PrivateKeyDer::from_pem_slice(&self.0).ok()
    }
}

/// Opening a FIFO would otherwise wait for its writer.
fn open_without_waiting(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, libc::O_NONBLOCK);
    options.read(true).open(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    const BLOCK: &str = "-----BEGIN CERTIFICATE-----\nAAEC\n-----END CERTIFICATE-----\n";

    fn count(bytes: impl Into<Vec<u8>>) -> usize {
        Pem::new(bytes.into()).certificates().count()
    }

    #[test]
    fn reads_a_file_as_editors_save_it() {
        let windows = format!("\u{feff}{}", BLOCK.replace('\n', "\r\n"));
        let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(count(windows), 1);
        assert_eq!(count(utf16), 1);
        assert_eq!(
            count(format!("ca: |\n  {}", BLOCK.replace('\n', "\n  "))),
            1
        );
    }

    #[test]
    fn a_damaged_block_does_not_hide_the_next() {
        assert_eq!(count(BLOCK.replace("AAEC", "?") + BLOCK), 1);
    }
}
