//! The check of a server's certificate: who issued it, its dates, and then its name.

use std::{error, fmt, sync::Arc};

use rustls::{
    CertificateError, DigitallySignedStruct, Error, OtherError, SignatureScheme,
    client::{
        danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
        verify_server_cert_signed_by_trust_anchor, verify_server_name,
    },
    crypto::{self, WebPkiSupportedAlgorithms},
    pki_types::{CertificateDer, ServerName, SubjectPublicKeyInfoDer, UnixTime},
    server::ParsedCertificate,
};
use webpki::RawPublicKeyEntity;
use x509_parser::{certificate::X509Certificate, parse_x509_certificate};

use super::sources::{Sources, Store};
use crate::stage;

/// The certificate names its host in the common name at most, which clients have ceased to read.
#[derive(Debug)]
pub(crate) struct NoAlternativeName;

impl fmt::Display for NoAlternativeName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the certificate has no subject alternative name")
    }
}

impl error::Error for NoAlternativeName {}

#[derive(Debug)]
pub(super) struct Verifier {
    pub sources: Sources,
    pub algorithms: WebPkiSupportedAlgorithms,
}

/// What a server has shown, and what it must be good for.
struct Claim<'a> {
    leaf: &'a CertificateDer<'a>,
    intermediates: &'a [CertificateDer<'a>],
    name: &'a ServerName<'a>,
    now: UnixTime,
}

impl Verifier {
    fn verify(&self, claim: &Claim) -> Result<(), Error> {
        let mut complaint = CertificateError::UnknownIssuer.into();
        for store in self.sources.stores() {
            let store = store.map_err(|error| OtherError(Arc::new(error)))?;
            if store.certificates.iter().any(|known| known == claim.leaf) {
                return claim.verify_as_pinned();
            }
            match self.verify_chain(claim, store) {
                Ok(()) => return claim.verify_name(),
                Err(error) if is_about_the_issuer(&error) => {}
                Err(error) => complaint = error,
            }
        }
        Err(complaint)
    }

    fn verify_chain(&self, claim: &Claim, store: &Store) -> Result<(), Error> {
        verify_server_cert_signed_by_trust_anchor(
            &claim.parsed()?,
            &store.roots,
            claim.intermediates,
            claim.now,
            self.algorithms.all,
        )
    }
}

impl Claim<'_> {
    /// webpki reads no certificate of version 1, which cannot hold an alternative name.
    fn parsed(&self) -> Result<ParsedCertificate<'_>, Error> {
        ParsedCertificate::try_from(self.leaf).map_err(|error| self.blame_missing_name(error))
    }

    fn verify_name(&self) -> Result<(), Error> {
        verify_server_name(&self.parsed()?, self.name)
            .map_err(|error| self.blame_missing_name(error))
    }

    fn blame_missing_name(&self, error: Error) -> Error {
        if read(self.leaf).is_ok_and(|leaf| !has_alternative_name(&leaf)) {
            CertificateError::Other(OtherError(Arc::new(NoAlternativeName))).into()
        } else {
            error
        }
    }

    /// The user trusts this very certificate. As in curl it needs no issuer, and its common name
    /// counts if it has no other; `openssl req -x509` makes such certificates.
    fn verify_as_pinned(&self) -> Result<(), Error> {
        let leaf = read(self.leaf)?;
        let dates = leaf.validity();
        let valid = dates.not_before.timestamp()..=dates.not_after.timestamp();
        if !valid.contains(&self.now.as_secs().cast_signed()) {
            return Err(CertificateError::Expired.into());
        }
        if has_alternative_name(&leaf) {
            return self.verify_name();
        }
        let host = self.name.to_str();
        let common_names = leaf.subject().iter_common_name();
        let mut common_names = common_names.filter_map(|name| name.as_str().ok());
        if common_names.any(|pattern| covers(pattern, &host)) {
            Ok(())
        } else {
            Err(CertificateError::NotValidForName.into())
        }
    }
}

fn read<'a>(certificate: &'a CertificateDer) -> Result<X509Certificate<'a>, Error> {
    match parse_x509_certificate(certificate) {
        Ok((_, certificate)) => Ok(certificate),
        Err(_) => Err(CertificateError::BadEncoding.into()),
    }
}

fn has_alternative_name(certificate: &X509Certificate) -> bool {
    !matches!(certificate.subject_alternative_name(), Ok(None))
}

/// Whether a common name is the host's. A leading `*` stands for one label of a name.
fn covers(pattern: &str, host: &str) -> bool {
    let host = host.trim_end_matches('.');
    let is_address = host.parse::<std::net::IpAddr>().is_ok();
    match (pattern.strip_prefix("*."), host.split_once('.')) {
        (Some(domain), Some((_, rest))) => !is_address && domain.eq_ignore_ascii_case(rest),
        _ => pattern.eq_ignore_ascii_case(host),
    }
}

/// Whether another source might know better. A bad signature means a CA of the same name with
/// another key, and a server's own certificate is often marked as a CA.
fn is_about_the_issuer(error: &Error) -> bool {
    use CertificateError::*;
    match error {
        Error::InvalidCertificate(UnknownIssuer | BadSignature) => true,
        Error::InvalidCertificate(Other(other)) => {
            other.0.downcast_ref() == Some(&webpki::Error::CaUsedAsEndEntity)
        }
        _ => false,
    }
}

/// rustls's own signature checks take the key from a certificate that webpki can read, which a
/// pinned one of version 1 is not.
fn public_key<'a>(certificate: &'a CertificateDer) -> Result<SubjectPublicKeyInfoDer<'a>, Error> {
    Ok(read(certificate)?.tbs_certificate.subject_pki.raw.into())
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
        self.verify(&Claim {
            leaf,
            intermediates,
            name,
            now,
        })?;
        stage::note_certificate_accepted();
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        let key = public_key(certificate)?;
        let key = RawPublicKeyEntity::try_from(&key).map_err(|_| CertificateError::BadEncoding)?;
        // In TLS 1.2 a scheme does not fix the curve, so it stands for several algorithms.
        let mapping = self.algorithms.mapping.iter();
        let is_valid = mapping
            .filter(|(scheme, _)| *scheme == signed.scheme)
            .flat_map(|(_, algorithms)| *algorithms)
            .any(|algorithm| {
                let signature = signed.signature();
                key.verify_signature(*algorithm, message, signature).is_ok()
            });
        if is_valid {
            Ok(HandshakeSignatureValid::assertion())
        } else {
            Err(CertificateError::BadSignature.into())
        }
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        let key = public_key(certificate)?;
        crypto::verify_tls13_signature_with_raw_key(message, &key, signed, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}

#[cfg(test)]
mod tests {
    use super::covers;

    #[test]
    fn a_common_name_covers_its_host_in_any_case() {
        assert!(covers("Model.test", "model.test."));
        assert!(covers("127.0.0.1", "127.0.0.1"));
        assert!(!covers("model.test", "a.model.test"));
    }

    #[test]
    fn a_wildcard_covers_one_label_of_a_name() {
        assert!(covers("*.model.test", "a.model.test"));
        assert!(!covers("*.model.test", "model.test"));
        assert!(!covers("*.model.test", "a.b.model.test"));
        assert!(!covers("*.0.0.1", "127.0.0.1"));
    }
}
