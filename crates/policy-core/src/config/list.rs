//! A list of targets: its file format, and the targets that it stands for.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{
    host::Host,
    layers::{Overrides, merge, sets},
    secrets::Variables,
    spec::{TargetSpec, model_name},
    target::{Target, Task},
};
use crate::{
    input::{InputError, Layer, MAX_ITEMS, ensure, trimmed},
    policy::{Policy, PolicyInput, READY_MARKER},
};

const MAX_NAME_BYTES: usize = 256;

/// A list of targets, and what they share.
#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(
    feature = "codegen",
    derive(schemars::JsonSchema, ts_rs::TS),
    ts(optional_fields)
)]
pub struct Targets {
    /// Where editors find the schema; ignored.
    #[serde(rename = "$schema")]
    pub schema: Option<String>,
    /// Fields for each target that leaves them out. A key, header or address here is only for the `url` here.
    pub defaults: Option<TargetSpec>,
    /// The endpoints.
    pub targets: Vec<TargetSpec>,
}

/// One target of a list, or one of its `models`, with the defaults and the flags merged in.
struct Entry {
    /// Its place in the list as it was written.
    index: usize,
    spec: TargetSpec,
}

impl Targets {
    /// Checks every target. No key or URL comes from a variable that the list does not name.
    pub fn resolve(&self, overrides: &Overrides, host: &Host) -> Result<Vec<Target>, InputError> {
        let mut targets = Vec::with_capacity(self.targets.len());
        let mut index_by_name = BTreeMap::new();
        for Entry { index, spec } in self.entries(overrides)? {
            let target =
                Target::build(Task::Check, &spec, host, Variables::Named).and_then(|target| {
                    let name = checked_name(&spec)?;
                    match index_by_name.insert(name.to_owned(), index) {
                        Some(first) => Err(repeated_name(first)),
                        None => Ok(target),
                    }
                });
            targets.push(target.map_err(|error| self.blame_entry(index, error, overrides))?);
        }
        Ok(targets)
    }

    /// Checks only the policies, which needs no key.
    pub fn policies(&self, overrides: &Overrides) -> Result<Vec<Policy>, InputError> {
        let resolve = |Entry { index, spec }| {
            PolicyInput::resolve(spec.policy.as_ref())
                .map_err(|error| self.blame_entry(index, error, overrides))
        };
        self.entries(overrides)?.map(resolve).collect()
    }

    /// Blames an error about the resolved target at `position` on the layer that set its field.
    pub fn blame(&self, position: usize, error: InputError, overrides: &Overrides) -> InputError {
        let entry = self
            .entries(overrides)
            .ok()
            .and_then(|mut entries| entries.nth(position));
        self.blame_entry(entry.map_or(0, |entry| entry.index), error, overrides)
    }

    /// Refuses a key that is written out, which has no place in a file.
    pub fn ensure_no_keys(&self) -> Result<(), InputError> {
        let error = InputError::new(
            "apiKey",
            "a file must not hold a key; name its place in apiKeyEnv or apiKeyFile",
        );
        if let Some(index) = self
            .targets
            .iter()
            .position(|target| target.api_key.is_some())
        {
            return Err(error.at(index).within("targets"));
        }
        if self
            .defaults
            .as_ref()
            .is_some_and(|defaults| defaults.api_key.is_some())
        {
            return Err(error.within("defaults"));
        }
        Ok(())
    }

    /// The paths whose text [`Host::key_files`] must hold.
    pub fn key_files(&self) -> impl Iterator<Item = &str> {
        let specs = self.defaults.iter().chain(&self.targets);
        specs.filter_map(|spec| spec.api_key_file.as_deref())
    }

    fn blame_entry(&self, index: usize, error: InputError, overrides: &Overrides) -> InputError {
        let own = &self.targets[index];
        if error.is_about_a_variable() {
            error
        } else if sets(&overrides.top, &error) {
            error.in_layer(Layer::Flags)
        } else if sets(own, &error) {
            error.at(index).within("targets")
        } else if self
            .defaults
            .as_ref()
            .is_some_and(|defaults| sets(defaults, &error))
        {
            error.within("defaults")
        } else if overrides.base_policy_sets(&error) {
            overrides.blame(error)
        } else {
            error.at(index).within("targets")
        }
    }

    fn entries<'a>(
        &'a self,
        overrides: &'a Overrides,
    ) -> Result<impl Iterator<Item = Entry> + 'a, InputError> {
        let defaults = self.defaults.clone().unwrap_or_default();
        check_defaults(&defaults).map_err(|error| error.within("defaults"))?;
        let mut count = 0;
        for (index, own) in self.targets.iter().enumerate() {
            check_models(own).map_err(|error| error.at(index).within("targets"))?;
            count += models_of(own, &defaults).map_or(1, <[String]>::len);
        }
        ensure(
            (1..=MAX_ITEMS).contains(&count),
            "targets",
            "expected 1 to 100000 targets",
        )?;

        Ok(self
            .targets
            .iter()
            .enumerate()
            .flat_map(move |(index, own)| {
                let merged = merge(&defaults, own, overrides);
                let specs = match models_of(own, &defaults) {
                    Some(models) => models
                        .iter()
                        .map(|model| for_one_of_several(&merged, model))
                        .collect(),
                    None => vec![merged],
                };
                specs.into_iter().map(move |spec| Entry {
                    index,
                    spec: named(spec),
                })
            }))
    }
}

fn check_defaults(defaults: &TargetSpec) -> Result<(), InputError> {
    let for_one_url = [
        ("apiKey", defaults.api_key.is_some()),
        ("apiKeyEnv", defaults.api_key_env.is_some()),
        ("apiKeyFile", defaults.api_key_file.is_some()),
        ("headers", defaults.headers.is_some()),
        ("headerEnv", defaults.header_env.is_some()),
        ("addresses", defaults.addresses.is_some()),
    ];
    for (field, is_given) in for_one_url {
        let problem =
            "would go to every host; set defaults.url too, or move it to the targets that need it";
        ensure(!is_given || defaults.url.is_some(), field, problem)?;
    }
    ensure(
        defaults.name.is_none(),
        "name",
        "each target needs a name of its own",
    )?;
    check_models(defaults)
}

fn check_models(spec: &TargetSpec) -> Result<(), InputError> {
    let Some(models) = &spec.models else {
        return Ok(());
    };
    ensure(spec.model.is_none(), "models", "cannot stand beside model")?;
    ensure(!models.is_empty(), "models", "is empty")?;
    for (index, model) in models.iter().enumerate() {
        model_name(model).map_err(|error| error.at(index).within("models"))?;
    }
    Ok(())
}

fn models_of<'a>(own: &'a TargetSpec, defaults: &'a TargetSpec) -> Option<&'a [String]> {
    let inherited = defaults.models.as_deref().filter(|_| own.model.is_none());
    own.models.as_deref().or(inherited)
}

fn for_one_of_several(merged: &TargetSpec, model: &str) -> TargetSpec {
    TargetSpec {
        name: merged
            .name
            .as_ref()
            .map(|name| format!("{name}/{}", trimmed(model))),
        model: Some(model.to_owned()),
        ..merged.clone()
    }
}

fn named(spec: TargetSpec) -> TargetSpec {
    let of_model = || spec.model.as_deref().map(|model| trimmed(model).to_owned());
    TargetSpec {
        name: spec.name.clone().or_else(of_model),
        ..spec
    }
}

fn checked_name(spec: &TargetSpec) -> Result<&str, InputError> {
    let name = spec.name.as_deref().unwrap_or_default();
    ensure(
        !name.is_empty(),
        "name",
        "is required where no model is named",
    )?;
    ensure(
        name.len() <= MAX_NAME_BYTES,
        "name",
        "is longer than 256 bytes",
    )?;
    ensure(
        !name.contains(READY_MARKER),
        "name",
        "holds the marker that only a pass may print",
    )?;
    Ok(name)
}

fn repeated_name(first: usize) -> InputError {
    let problem = format!(
        "repeats that of targets[{first}]; a target with no name is called after its model"
    );
    InputError::new("name", problem)
}
