//! A test CA, made afresh in each process, and the leaves that tests need.

use std::{
    collections::{HashMap, hash_map::Entry},
    sync::Arc,
};

use anyhow::Result;
use rcgen::{
    BasicConstraints, Certificate, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair,
    date_time_ymd,
};
use rustls::{
    DEFAULT_VERSIONS, ServerConfig,
    crypto::aws_lc_rs,
    pki_types::PrivatePkcs8KeyDer,
    sign::{CertifiedKey, SingleCertAndKey},
    version::TLS12,
};
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Leaf {
    Good,
    WrongHost,
    Expired,
    /// Marked as a CA, as `openssl req -x509` makes it.
    SelfSigned,
    ExpiredSelfSigned,
    /// A good certificate, shown by a server that does not hold its key.
    Stolen,
    /// The same on TLS 1.2, whose handshake is signed in another way.
    StolenOnTls12,
}

pub struct Authority {
    issuer: CertifiedIssuer<'static, KeyPair>,
    leaves: HashMap<Leaf, (Certificate, KeyPair)>,
}

impl Authority {
    pub fn new() -> Result<Self> {
        let mut params = CertificateParams::default();
        params
            .distinguished_name
            .push(DnType::CommonName, "inferprobe test CA");
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        Ok(Self {
            issuer: CertifiedIssuer::self_signed(params, KeyPair::generate()?)?,
            leaves: HashMap::new(),
        })
    }

    fn leaf(&mut self, leaf: Leaf) -> Result<&(Certificate, KeyPair)> {
        let vacant = match self.leaves.entry(leaf) {
            Entry::Occupied(known) => return Ok(known.into_mut()),
            Entry::Vacant(vacant) => vacant,
        };
        let names: &[&str] = match leaf {
            Leaf::WrongHost => &["other.test"],
            _ => &["127.0.0.1", "localhost", "inference.local", "model.test"],
        };
        let mut params = CertificateParams::new(
            names
                .iter()
                .map(|name| name.to_string())
                .collect::<Vec<_>>(),
        )?;
        if matches!(leaf, Leaf::Expired | Leaf::ExpiredSelfSigned) {
            params.not_after = date_time_ymd(2020, 1, 1);
        }
        let key = KeyPair::generate()?;
        let certificate = if matches!(leaf, Leaf::SelfSigned | Leaf::ExpiredSelfSigned) {
            params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
            params.self_signed(&key)?
        } else {
            params.signed_by(&key, &self.issuer)?
        };
        Ok(vacant.insert((certificate, key)))
    }

    pub fn pems(&mut self, leaf: Leaf) -> Result<Value> {
        let ca = self.issuer.pem();
        let (certificate, key) = self.leaf(leaf)?;
        Ok(json!({ "ca": ca, "certificate": certificate.pem(), "key": key.serialize_pem() }))
    }

    pub fn server_config(&mut self, leaf: Leaf) -> Result<Arc<ServerConfig>> {
        let (certificate, key) = self.leaf(leaf)?;
        let key = match leaf {
            Leaf::Stolen | Leaf::StolenOnTls12 => KeyPair::generate()?.serialize_der(),
            _ => key.serialize_der(),
        };
        let key = aws_lc_rs::sign::any_supported_type(&PrivatePkcs8KeyDer::from(key).into())?;
        let shown = CertifiedKey::new(vec![certificate.der().clone()], key);
        let versions = match leaf {
            Leaf::StolenOnTls12 => &[&TLS12],
            _ => DEFAULT_VERSIONS,
        };
        let config = ServerConfig::builder_with_provider(aws_lc_rs::default_provider().into())
            .with_protocol_versions(versions)?
            .with_no_client_auth()
            .with_cert_resolver(Arc::new(SingleCertAndKey::from(shown)));
        Ok(Arc::new(config))
    }
}
