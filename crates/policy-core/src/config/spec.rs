//! One target as users write it.

use std::net::IpAddr;

use serde::{Deserialize, Serialize};

use super::checks::Checks;
use crate::{
    dialect::Api,
    input::{InputError, Strings, ensure, trimmed},
    policy::PolicyInput,
    route::{Auth, Identity, Url},
};

const MAX_MODEL_BYTES: usize = 1024;
const MAX_ADDRESSES: usize = 64;

/// An endpoint, and what to check on it.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[cfg_attr(
    feature = "codegen",
    derive(schemars::JsonSchema, ts_rs::TS),
    ts(optional_fields)
)]
pub struct TargetSpec {
    /// What its report is called; in a list of targets, by default its model.
    pub name: Option<String>,
    /// An origin, a base URL or the full route.
    pub url: Option<String>,
    /// The model to ask; by default the only one that the server lists.
    pub model: Option<String>,
    /// In a list of targets: several models, each probed as a target of its own.
    pub models: Option<Vec<String>>,
    /// The API to speak; by default that of a full route, or else chat.
    pub api: Option<Api>,
    /// What to check.
    #[serde(default)]
    #[cfg_attr(feature = "codegen", schemars(flatten), ts(flatten))]
    pub checks: Checks,
    /// The retry policy.
    pub policy: Option<PolicyInput>,
    /// The key itself.
    #[cfg_attr(feature = "codegen", schemars(skip))]
    pub api_key: Option<String>,
    /// The name of the variable that holds the key.
    pub api_key_env: Option<String>,
    /// The path of the file that holds the key.
    pub api_key_file: Option<String>,
    /// The header that carries the key.
    pub auth: Option<Auth>,
    /// More headers, with their values.
    pub headers: Option<Strings>,
    /// More headers, each with the name of the variable that holds its value.
    pub header_env: Option<Strings>,
    /// The path of a PEM file with more certificate authorities.
    pub cacert: Option<String>,
    /// The path of a PEM file with a client certificate.
    pub cert: Option<String>,
    /// The path of a PEM file with that certificate's private key; by default the same file.
    pub key: Option<String>,
    /// Connect only to these IP addresses, keeping the host's name for TLS and `Host`.
    pub addresses: Option<Vec<String>>,
}

impl TargetSpec {
    /// The API that is named, or else that of the URL's route.
    pub(crate) fn api_for(&self, url: &Url) -> Result<Option<Api>, InputError> {
        let routed = Api::of_url(url);
        let agree = self
            .api
            .zip(routed)
            .is_none_or(|(named, routed)| named == routed);
        ensure(agree, "api", "differs from the route that the URL ends in")?;
        Ok(self.api.or(routed))
    }

    pub(crate) fn checked_model(&self) -> Result<Option<String>, InputError> {
        ensure(
            self.models.is_none(),
            "models",
            "applies only in a list of targets",
        )?;
        let model = self.model.as_deref().map(model_name).transpose();
        model.map_err(|error| error.within("model"))
    }

    pub(crate) fn names_a_key(&self) -> bool {
        self.api_key.is_some() || self.api_key_env.is_some() || self.api_key_file.is_some()
    }

    pub(crate) fn ensure_one_key(&self) -> Result<(), InputError> {
        let problem = "cannot stand beside another key";
        let has_other = self.api_key.is_some() || self.api_key_file.is_some();
        ensure(
            self.api_key_env.is_none() || !has_other,
            "apiKeyEnv",
            problem,
        )?;
        ensure(
            self.api_key_file.is_none() || self.api_key.is_none(),
            "apiKeyFile",
            problem,
        )
    }

    pub(crate) fn identity(&self) -> Result<Option<Identity>, InputError> {
        let problem = "is the file of a client certificate's private key, and needs that certificate; an API key does not go here";
        ensure(self.key.is_none() || self.cert.is_some(), "key", problem)?;
        Ok(self.cert.as_ref().map(|cert| Identity {
            cert: cert.clone(),
            key: self.key.as_ref().unwrap_or(cert).clone(),
        }))
    }

    pub(crate) fn checked_addresses(&self) -> Result<Vec<IpAddr>, InputError> {
        let Some(given) = &self.addresses else {
            return Ok(Vec::new());
        };
        // An empty list must not read as "any address": it is what is left when none passed the caller's vetting.
        let count_fits = (1..=MAX_ADDRESSES).contains(&given.len());
        ensure(count_fits, "addresses", "expected 1 to 64 IP addresses")?;
        let parse = |text: &String| text.trim().trim_matches(['[', ']']).parse();
        let addresses = given.iter().map(parse).collect::<Result<_, _>>();
        addresses.map_err(|_| InputError::new("addresses", "expected an IP address with no port"))
    }
}

pub(crate) fn model_name(text: &str) -> Result<String, InputError> {
    let model = trimmed(text);
    ensure(!model.is_empty(), "", "is empty")?;
    ensure(
        model.len() <= MAX_MODEL_BYTES,
        "",
        "is longer than 1024 bytes",
    )?;
    ensure(
        !model.contains(char::is_control),
        "",
        "holds a line break or control character",
    )?;
    Ok(model.to_owned())
}
