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
use rustls::{ServerConfig, pki_types::PrivatePkcs8KeyDer};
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
        let (chain, key) = (
            vec![certificate.der().clone()],
            PrivatePkcs8KeyDer::from(key.serialize_der()),
        );
        let builder = ServerConfig::builder_with_provider(
            rustls::crypto::aws_lc_rs::default_provider().into(),
        );
        Ok(Arc::new(
            builder
                .with_safe_default_protocol_versions()?
                .with_no_client_auth()
                .with_single_cert(chain, key.into())?,
        ))
    }
}
