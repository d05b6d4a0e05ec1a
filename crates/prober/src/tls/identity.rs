//! The certificate that a client shows, with its private key.

use std::sync::Arc;

use policy_core::{FileProblem, Identity, InputError};
use rustls::{
    client::ResolvesClientCert,
    crypto::aws_lc_rs::sign::any_supported_type,
    sign::{CertifiedKey, SingleCertAndKey},
};
use x509_parser::parse_x509_certificate;

use super::pem::Pem;

pub(crate) struct ClientCertificate(Arc<SingleCertAndKey>);

impl ClientCertificate {
    pub(crate) fn read(identity: &Identity) -> Result<Self, InputError> {
        let cert_file = Pem::read_named(&identity.cert, "cert")?;
        let chain: Vec<_> = cert_file.certificates().collect();
        let Some(Ok((_, leaf))) = chain.first().map(|der| parse_x509_certificate(der)) else {
            return Err(FileProblem::NoCertificate.of("cert"));
        };
        // One file may hold both, and a pipe can be read only once.
        let key_file = if identity.key == identity.cert {
            cert_file
        } else {
            Pem::read_named(&identity.key, "key")?
        };
        let key = key_file
            .private_key()
            .and_then(|der| any_supported_type(&der).ok())
            .ok_or(FileProblem::NoKey.of("key"))?;
        let fits = key
            .public_key()
            .is_none_or(|public| *public == *leaf.public_key().raw);
        if !fits {
            return Err(FileProblem::AnotherKey.of("key"));
        }
        Ok(Self(Arc::new(CertifiedKey::new(chain, key).into())))
    }

    pub(super) fn resolver(&self) -> Arc<dyn ResolvesClientCert> {
        self.0.clone()
    }
}
