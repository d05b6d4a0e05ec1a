//! Certificate checks against every source of trust, each read only when the ones before it do not vouch.

use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader, Read},
    path::{Path, PathBuf},
    sync::{Arc, LazyLock, OnceLock},
};

use policy_core::{InputError, Route, Trust};
use rustls::{
    CertificateError, ClientConfig, DigitallySignedStruct, Error, RootCertStore, SignatureScheme,
    client::{
        Resumption,
        danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
        verify_server_cert_signed_by_trust_anchor, verify_server_name,
    },
    crypto::{self, CryptoProvider},
    pki_types::{
        CertificateDer, ServerName, UnixTime,
        pem::{self, PemObject},
    },
    server::ParsedCertificate,
};

const BOM: &[u8] = "\u{feff}".as_bytes();
const MAX_PEM_BYTES: u64 = 16 << 20;

static PROVIDER: LazyLock<Arc<CryptoProvider>> =
    LazyLock::new(|| Arc::new(crypto::aws_lc_rs::default_provider()));

/// The TLS set-up of some routes, shared between those that trust the same sources.
pub struct Authorities(Vec<Authority>);

pub(crate) struct Authority {
    trust: Option<Trust>,
    pub(crate) config: Arc<ClientConfig>,
    /// A variable names a source that is not there.
    pub(crate) incomplete: bool,
}

impl Authorities {
    /// Reads each CA file that the caller named, so that a bad one is refused before anything is sent.
    /// An error comes with the index of its route.
    pub fn new<'a>(
        routes: impl IntoIterator<Item = &'a Route>,
    ) -> Result<Self, (usize, InputError)> {
        let mut known: Vec<Authority> = Vec::new();
        for (index, route) in routes.into_iter().enumerate() {
            if known.iter().all(|authority| authority.trust != route.trust) {
                known.push(Authority::new(route.trust.as_ref()).map_err(|error| (index, error))?);
            }
        }
        Ok(Self(known))
    }

    pub(crate) fn of(&self, route: &Route) -> &Authority {
        self.0
            .iter()
            .find(|authority| authority.trust == route.trust)
            .expect("built from these routes")
    }
}

impl Authority {
    fn new(trust: Option<&Trust>) -> Result<Self, InputError> {
        let (mut sources, mut incomplete) = (Vec::new(), false);
        if let Some(trust) = trust {
            if let Some(path) = &trust.cacert {
                let mut roots = RootCertStore::empty();
                add_pem(&mut roots, Path::new(path)).map_err(|_| Trust::unusable(false))?;
                if roots.is_empty() {
                    return Err(Trust::unusable(true));
                }
                sources.push(Source {
                    place: Place::File(path.into()),
                    roots: roots.into(),
                });
            }
            let files = trust.files.iter().map(|path| Place::File(path.into()));
            let folders = trust.folders.iter().map(|path| Place::Folder(path.into()));
            for place in files.chain([Place::System(trust.system)]).chain(folders) {
                match place.is_there() {
                    true => sources.push(Source {
                        place,
                        roots: OnceLock::new(),
                    }),
                    false => incomplete = true,
                }
            }
        }
        let mut config = ClientConfig::builder_with_provider(PROVIDER.clone())
            .with_safe_default_protocol_versions()
            .expect("the provider has the default versions")
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(Verifier(sources)))
            .with_no_client_auth();
        // A resumed session would skip the certificate that the probe is there to check.
        config.resumption = Resumption::disabled();
        Ok(Self {
            trust: trust.cloned(),
            config: config.into(),
            incomplete,
        })
    }
}

#[derive(Debug)]
enum Place {
    File(PathBuf),
    Folder(PathBuf),
    System(&'static [&'static str]),
}

#[derive(Debug)]
struct Source {
    place: Place,
    roots: OnceLock<RootCertStore>,
}

/// Adds a PEM file's certificates, one at a time so that a bundle is never held whole.
fn add_pem(roots: &mut RootCertStore, path: &Path) -> io::Result<()> {
    let mut pem = BufReader::new(File::open(path)?.take(MAX_PEM_BYTES));
    if pem.fill_buf()?.starts_with(BOM) {
        pem.consume(BOM.len());
    }
    let sections = CertificateDer::pem_reader_iter(pem)
        .take_while(|read| !matches!(read, Err(pem::Error::Io(_))));
    roots.add_parsable_certificates(sections.flatten());
    Ok(())
}

impl Place {
    /// Only a regular file counts: reading a pipe in a handshake could outlast the deadline.
    fn is_there(&self) -> bool {
        match self {
            Self::File(path) => path.is_file() && File::open(path).is_ok(),
            Self::Folder(path) => path.is_dir(),
            Self::System(_) => true,
        }
    }

    fn load(&self) -> RootCertStore {
        let mut roots = RootCertStore::empty();
        let mut add = |path: &Path| path.is_file() && add_pem(&mut roots, path).is_ok();
        match self {
            Self::File(path) => _ = add(path),
            Self::Folder(path) => fs::read_dir(path)
                .into_iter()
                .flatten()
                .flatten()
                .for_each(|entry| _ = add(&entry.path())),
            Self::System(bundles) => {
                _ = bundles.iter().any(|path| add(Path::new(path)));
                #[cfg(not(target_os = "linux"))]
                roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
                if roots.is_empty() {
                    roots.extend(webpki_roots::TLS_SERVER_ROOTS.iter().cloned());
                }
            }
        }
        roots
    }
}

#[derive(Debug)]
struct Verifier(Vec<Source>);

/// Whether the only complaint is about who issued the certificate. Its dates are checked before that.
fn lacks_only_an_issuer(error: &Error) -> bool {
    match error {
        Error::InvalidCertificate(CertificateError::UnknownIssuer) => true,
        Error::InvalidCertificate(CertificateError::Other(other)) => {
            matches!(
                other.0.downcast_ref(),
                Some(webpki::Error::CaUsedAsEndEntity)
            )
        }
        _ => false,
    }
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        leaf: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        _ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let parsed = ParsedCertificate::try_from(leaf)?;
        verify_server_name(&parsed, name)?;
        let algorithms = PROVIDER.signature_verification_algorithms.all;
        let as_root = webpki::anchor_from_trusted_cert(leaf);
        let vouches = |source: &Source| {
            let roots = source.roots.get_or_init(|| source.place.load());
            match verify_server_cert_signed_by_trust_anchor(
                &parsed,
                roots,
                intermediates,
                now,
                algorithms,
            ) {
                Ok(()) => true,
                // As in curl, a server's own certificate may be the trusted one; `openssl req -x509` marks it a CA.
                Err(error) => {
                    lacks_only_an_issuer(&error)
                        && as_root
                            .as_ref()
                            .is_ok_and(|leaf| roots.roots.contains(leaf))
                }
            }
        };
        match self.0.iter().any(vouches) {
            true => Ok(ServerCertVerified::assertion()),
            false => Err(CertificateError::UnknownIssuer.into()),
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        crypto::verify_tls12_signature(
            message,
            certificate,
            signature,
            &PROVIDER.signature_verification_algorithms,
        )
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        crypto::verify_tls13_signature(
            message,
            certificate,
            signature,
            &PROVIDER.signature_verification_algorithms,
        )
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        PROVIDER
            .signature_verification_algorithms
            .supported_schemes()
    }
}
