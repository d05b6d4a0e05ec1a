//! Options that come from several places: `--policy`, a file's defaults, its targets, and the flags.
//!
//! Each later layer overrides the ones before it, and an error is blamed on the layer that set the value.

use super::{
    host::Host,
    spec::TargetSpec,
    target::{Target, Task},
};
use crate::{
    dialect::{Api, forgiving_base_path},
    input::{InputError, Layer, Strings, trimmed},
    json::to_tree,
    policy::{Policy, PolicyInput, PolicySpec},
    route::Url,
};

/// What the command line puts under and over a target's own fields.
#[derive(Clone, Default)]
pub struct Overrides {
    /// The command's preset, with `--policy` over it.
    pub base_policy: PolicySpec,
    /// The other flags.
    pub top: TargetSpec,
}

impl Overrides {
    /// The one target that the flags describe.
    pub fn target(&self, task: Task, host: &Host) -> Result<Target, InputError> {
        let spec = TargetSpec {
            policy: Some(self.policy_with([])),
            ..self.top.clone()
        };
        Target::resolve(task, &spec, host).map_err(|error| self.blame(error))
    }

    /// The policy that the flags describe.
    pub fn policy(&self) -> Result<Policy, InputError> {
        PolicyInput::resolve(Some(&self.policy_with([]))).map_err(|error| self.blame(error))
    }

    fn policy_with<const N: usize>(&self, between: [&TargetSpec; N]) -> PolicyInput {
        let layers = between
            .into_iter()
            .chain([&self.top])
            .filter_map(|spec| spec.policy.as_ref());
        PolicyInput(layers.fold(self.base_policy.clone(), |base, next| next.0.over(&base)))
    }

    pub(super) fn blame(&self, error: InputError) -> InputError {
        if !sets(&self.top, &error) && self.base_policy_sets(&error) {
            return error.inside("policy").in_layer(Layer::BasePolicy);
        }
        error.in_layer(Layer::Flags)
    }

    pub(super) fn base_policy_sets(&self, error: &InputError) -> bool {
        let base = TargetSpec {
            policy: Some(PolicyInput(self.base_policy.clone())),
            ..TargetSpec::default()
        };
        sets(&base, error)
    }
}

/// Whether `spec` has a value at the error's path.
pub(super) fn sets(spec: &TargetSpec, error: &InputError) -> bool {
    let tree = to_tree(spec);
    let has = |root| {
        !error
            .fields()
            .fold(root, |value: &serde_json::Value, field| &value[field])
            .is_null()
    };
    has(&tree) || has(&tree["checks"])
}

/// One target of a list, with the defaults under it and the flags over it.
pub(super) fn merge(defaults: &TargetSpec, own: &TargetSpec, overrides: &Overrides) -> TargetSpec {
    let top = &overrides.top;
    let nothing = TargetSpec::default();
    let shared = if is_same_endpoint(own, defaults) {
        defaults
    } else {
        &nothing
    };
    let key = if own.names_a_key() { own } else { shared };
    let has_identity = |spec: &&TargetSpec| spec.cert.is_some() || spec.key.is_some();
    let identity = [top, own]
        .into_iter()
        .find(has_identity)
        .unwrap_or(defaults);
    TargetSpec {
        name: own.name.as_deref().map(|name| trimmed(name).to_owned()),
        url: own.url.clone().or(defaults.url.clone()),
        model: own.model.clone().or(defaults.model.clone()),
        models: None,
        api: own.api.or(defaults.api),
        checks: top.checks.over(&own.checks.over(&defaults.checks)),
        policy: Some(overrides.policy_with([defaults, own])),
        api_key: key.api_key.clone(),
        api_key_env: key.api_key_env.clone(),
        api_key_file: key.api_key_file.clone(),
        auth: own.auth.or(defaults.auth),
        headers: Some(merge_headers(&shared.headers, &own.headers, own)),
        header_env: Some(merge_headers(&shared.header_env, &own.header_env, own)),
        cacert: top
            .cacert
            .clone()
            .or(own.cacert.clone())
            .or(defaults.cacert.clone()),
        cert: identity.cert.clone(),
        key: identity.key.clone(),
        addresses: top
            .addresses
            .clone()
            .or(own.addresses.clone())
            .or(shared.addresses.clone()),
    }
}

/// Whether the target's URL is that of the defaults, however the two are spelled.
fn is_same_endpoint(own: &TargetSpec, defaults: &TargetSpec) -> bool {
    let base = |spec: &TargetSpec| {
        let url = Url::typed(spec.url.as_deref()?).ok()?;
        Some(url.shown_at(&forgiving_base_path(&url, Api::Chat, "")))
    };
    own.url.is_none() || base(defaults).is_some_and(|shared| base(own) == Some(shared))
}

/// The shared headers, less those that the target sets in either form, and then the target's own.
fn merge_headers(shared: &Option<Strings>, own: &Option<Strings>, target: &TargetSpec) -> Strings {
    let is_replaced = |name: &str| {
        let mut own_names = target
            .headers
            .iter()
            .chain(&target.header_env)
            .flat_map(Strings::keys);
        own_names.any(|own| own.trim().eq_ignore_ascii_case(name.trim()))
    };
    let kept = shared
        .iter()
        .flatten()
        .filter(|(name, _)| !is_replaced(name));
    let mut merged = Strings::new();
    for (name, value) in kept.chain(own.iter().flatten()) {
        merged.insert(name.clone(), value.clone());
    }
    merged
}
