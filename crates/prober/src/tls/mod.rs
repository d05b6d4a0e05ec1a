//! The rustls side of a client: whom it trusts, and which certificate it shows.

mod identity;
mod pem;
mod sources;
mod verifier;

use std::sync::{Arc, LazyLock};

use rustls::{
    ClientConfig, NamedGroup,
    client::{ClientSessionStore, Resumption, Tls12ClientSessionValue, Tls13ClientSessionValue},
    crypto::{CryptoProvider, aws_lc_rs},
    pki_types::ServerName,
};

use self::verifier::Verifier;
pub(crate) use self::{
    identity::ClientCertificate,
    sources::{Files, Sources},
    verifier::NoAlternativeName,
};
use crate::stage;

static PROVIDER: LazyLock<Arc<CryptoProvider>> =
    LazyLock::new(|| Arc::new(aws_lc_rs::default_provider()));

/// With no `sources`, as on a route that speaks no TLS, nothing is trusted.
pub(crate) fn config(
    sources: Option<&Sources>,
    certificate: Option<&ClientCertificate>,
) -> ClientConfig {
    let verifier = Verifier {
        sources: sources.cloned().unwrap_or_default(),
        algorithms: PROVIDER.signature_verification_algorithms,
    };
    let builder = ClientConfig::builder_with_provider(PROVIDER.clone())
        .with_safe_default_protocol_versions()
        .expect("the provider has the default versions")
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(verifier));
    let mut config = match certificate {
        Some(certificate) => builder.with_client_cert_resolver(certificate.resolver()),
        None => builder.with_no_client_auth(),
    };
    config.resumption = Resumption::store(Arc::new(NoSessions));
    config
}

/// Keeps no session, since a resumed one would skip the certificate that a probe is there to check.
#[derive(Debug)]
struct NoSessions;

impl ClientSessionStore for NoSessions {
    /// rustls asks this once, as each handshake begins.
    fn kx_hint(&self, _: &ServerName<'_>) -> Option<NamedGroup> {
        stage::note_handshake();
        None
    }

    fn tls12_session(&self, _: &ServerName<'_>) -> Option<Tls12ClientSessionValue> {
        None
    }

    fn take_tls13_ticket(&self, _: &ServerName<'static>) -> Option<Tls13ClientSessionValue> {
        None
    }

    fn set_kx_hint(&self, _: ServerName<'static>, _: NamedGroup) {}

    fn set_tls12_session(&self, _: ServerName<'static>, _: Tls12ClientSessionValue) {}

    fn remove_tls12_session(&self, _: &ServerName<'static>) {}

    fn insert_tls13_ticket(&self, _: ServerName<'static>, _: Tls13ClientSessionValue) {}
}
