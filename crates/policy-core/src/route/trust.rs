//! Whom a TLS handshake trusts, and who it says it is. Drivers read the files.

use serde::Serialize;

use super::env::{Env, variable};
use crate::input::InputError;

const CA_FILE_VARIABLES: [&str; 4] = [
    "SSL_CERT_FILE",
    "CURL_CA_BUNDLE",
    "REQUESTS_CA_BUNDLE",
    "NODE_EXTRA_CA_CERTS",
];

/// Where Linux distributions, the BSDs and macOS keep their bundle.
const SYSTEM_BUNDLES: &[&str] = &[
    "/etc/ssl/certs/ca-certificates.crt",
    "/etc/pki/tls/certs/ca-bundle.crt",
    "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
    "/etc/ssl/ca-bundle.pem",
    "/etc/ssl/cert.pem",
];

/// The certificate authorities to trust, all of them together.
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "codegen", derive(ts_rs::TS))]
pub struct Trust {
    /// A PEM file that the caller named, which must hold a certificate.
    pub cacert: Option<String>,
    /// PEM files that variables name.
    pub files: Vec<String>,
    /// Folders of PEM files that a variable names.
    pub folders: Vec<String>,
    /// The first of these that exists is the system store; with none, the driver's bundled roots stand in.
    pub system: &'static [&'static str],
}

impl Trust {
    pub(super) fn new(cacert: Option<&str>, env: &Env) -> Self {
        let files = CA_FILE_VARIABLES
            .iter()
            .filter_map(|name| variable(env, name));
        let mut files: Vec<String> = files.map(str::to_owned).collect();
        files.dedup();
        let folders = variable(env, "SSL_CERT_DIR").unwrap_or_default().split(':');
        Self {
            cacert: cacert.map(str::to_owned),
            files,
            folders: folders
                .filter(|folder| !folder.is_empty())
                .map(str::to_owned)
                .collect(),
            system: SYSTEM_BUNDLES,
        }
    }
}

/// A client certificate.
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "codegen", derive(ts_rs::TS))]
pub struct Identity {
    /// The path of a PEM file with the certificate and its chain.
    pub cert: String,
    /// The path of a PEM file with its private key; it may be the same file.
    pub key: String,
}

names! {
    /// Why a driver could not use a certificate or key file. The meaning is the error's text.
    FileProblem {
        Unreadable = "unreadable": "the file is missing or unreadable",
        SlowPipe = "slow_pipe": "the pipe did not deliver within a second",
        NoCertificate = "no_certificate": "the file holds no PEM certificate",
        NoKey = "no_key": "the file holds no unencrypted PEM private key",
        AnotherKey = "another_key": "the key does not belong to the certificate",
    }
}

impl FileProblem {
    /// The error for the file that the option `field` names.
    pub fn of(self, field: &str) -> InputError {
        InputError::new(field, self.meaning())
    }
}
