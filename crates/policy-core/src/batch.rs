//! Many targets: their file format, their checks and the budget of the whole run.

use std::collections::BinaryHeap;

use serde::Serialize;

use crate::{
    Env, InputError, Policy, PolicyInput, PolicySpec, READY_MARKER, Target, TargetSpec,
    input::{ensure, from_object},
};

/// How many targets are probed at once unless the caller says.
const DEFAULT_CONCURRENCY: u32 = 16;
const MAX_CONCURRENCY: u32 = 4096;
const MAX_TARGETS: usize = 100_000;
const MAX_NAME_BYTES: usize = 256;

/// A list of targets, and what they share.
#[derive(Clone, Default)]
#[cfg_attr(
    feature = "codegen",
    derive(schemars::JsonSchema, ts_rs::TS),
    ts(optional_fields)
)]
#[cfg_attr(feature = "codegen", serde(deny_unknown_fields))]
pub struct Targets {
    /// Where editors find the schema; ignored.
    #[cfg_attr(feature = "codegen", serde(rename = "$schema"))]
    pub schema: Option<String>,
    /// Fields for each target that leaves them out. A key or header here goes only to the `url` here.
    pub defaults: Option<TargetSpec>,
    /// The endpoints, each with a name of its own.
    pub targets: Vec<TargetSpec>,
}

from_object!(strict Targets { schema, defaults, targets });

/// What the caller lays around every target's own fields.
#[derive(Clone, Default)]
pub struct Overrides {
    /// The policy under the file's.
    pub base_policy: PolicySpec,
    /// The checks, CA file and policy fields over the file's.
    pub top: TargetSpec,
}

impl Targets {
    /// Each target's fields with the defaults and overrides laid in.
    fn merged<'a>(
        &'a self,
        overrides: &'a Overrides,
    ) -> Result<impl Iterator<Item = TargetSpec> + 'a, InputError> {
        ensure(
            (1..=MAX_TARGETS).contains(&self.targets.len()),
            "targets",
            "expected 1 to 100000 targets",
        )?;
        let defaults = self.defaults.clone().unwrap_or_default();
        let secrets = [
            ("apiKey", defaults.api_key.is_some()),
            ("apiKeyEnv", defaults.api_key_env.is_some()),
        ];
        let headers = [
            ("headers", defaults.headers.is_some()),
            ("headerEnv", defaults.header_env.is_some()),
        ];
        for (field, given) in secrets.into_iter().chain(headers) {
            let problem = "would go to every host; set defaults.url too, or move it to the targets that need it";
            ensure(!given || defaults.url.is_some(), field, problem)
                .map_err(|error| error.within("defaults"))?;
        }
        ensure(
            defaults.name.is_none(),
            "defaults.name",
            "each target needs a name of its own",
        )?;

        let top = &overrides.top;
        let nothing = TargetSpec::default();
        Ok(self.targets.iter().map(move |own| {
            let shared = if own.url.is_none() || own.url == defaults.url {
                &defaults
            } else {
                &nothing
            };
            let key = if own.api_key.is_some() || own.api_key_env.is_some() {
                own
            } else {
                shared
            };
            let layers = [&defaults.policy, &own.policy, &top.policy]
                .into_iter()
                .flatten();
            TargetSpec {
                name: own.name.as_ref().map(|name| name.trim().to_owned()),
                url: own.url.clone().or(defaults.url.clone()),
                model: own.model.clone().or(defaults.model.clone()),
                api: own.api.or(defaults.api),
                stream: top.stream.or(own.stream).or(defaults.stream),
                tools: top.tools.or(own.tools).or(defaults.tools),
                expect_model: top
                    .expect_model
                    .or(own.expect_model)
                    .or(defaults.expect_model),
                policy: Some(PolicyInput(
                    layers.fold(overrides.base_policy.clone(), |base, next| {
                        next.0.over(&base)
                    }),
                )),
                api_key: key.api_key.clone(),
                api_key_env: key.api_key_env.clone(),
                auth: own.auth.or(defaults.auth),
                headers: own.headers.clone().or(shared.headers.clone()),
                header_env: own.header_env.clone().or(shared.header_env.clone()),
                cacert: top
                    .cacert
                    .clone()
                    .or(own.cacert.clone())
                    .or(defaults.cacert.clone()),
            }
        }))
    }

    /// Checks every target. No key or URL comes from a variable that the list does not name.
    pub fn resolve(&self, overrides: &Overrides, env: &Env) -> Result<Vec<Target>, InputError> {
        let resolve = |spec: &TargetSpec| {
            let name = spec.name.as_deref().unwrap_or_default();
            ensure(
                (1..=MAX_NAME_BYTES).contains(&name.len()),
                "name",
                "is required, with at most 256 bytes",
            )?;
            ensure(
                !name.contains(READY_MARKER),
                "name",
                "holds the marker that only a pass may print",
            )?;
            Target::build(spec, env, false)
        };
        let mut targets = Vec::with_capacity(self.targets.len());
        for (index, spec) in self.merged(overrides)?.enumerate() {
            targets.push(resolve(&spec).map_err(|error| self.blame(index, error))?);
        }
        // A heap sorts in far less code than a map or a slice does.
        let names = targets
            .iter()
            .map(|target| target.name.as_deref())
            .zip(0..)
            .collect::<BinaryHeap<_>>();
        if let Some([(_, first), (_, again)]) = names
            .into_sorted_vec()
            .windows(2)
            .find(|pair| pair[0].0 == pair[1].0)
        {
            return Err(self.blame(
                *again,
                InputError::new("name", &format!("repeats that of targets[{first}]")),
            ));
        }
        Ok(targets)
    }

    /// Refuses a key that is written out, which has no place in a file.
    pub fn ensure_no_keys(&self) -> Result<(), InputError> {
        let error = InputError::new(
            "apiKey",
            "a file must not hold a key; name its variable in apiKeyEnv",
        );
        match self
            .targets
            .iter()
            .position(|target| target.api_key.is_some())
        {
            Some(index) => Err(self.blame(index, error)),
            None if self
                .defaults
                .as_ref()
                .is_some_and(|spec| spec.api_key.is_some()) =>
            {
                Err(error.within("defaults"))
            }
            None => Ok(()),
        }
    }

    /// Checks only the policies, which needs no key.
    pub fn policies(&self, overrides: &Overrides) -> Result<Vec<Policy>, InputError> {
        let resolve = |(index, spec): (_, TargetSpec)| {
            spec.resolve_policy()
                .map_err(|error| self.blame(index, error))
        };
        self.merged(overrides)?.enumerate().map(resolve).collect()
    }

    /// Places a merged target's error where its field was written.
    pub fn blame(&self, index: usize, error: InputError) -> InputError {
        let written = |spec: &TargetSpec| match error.field().split('.').next().unwrap_or_default()
        {
            "url" => spec.url.is_some(),
            "model" => spec.model.is_some(),
            "api" => spec.api.is_some(),
            "policy" => spec.policy.is_some(),
            "apiKey" => spec.api_key.is_some(),
            "apiKeyEnv" => spec.api_key_env.is_some(),
            "headers" => spec.headers.is_some(),
            "cacert" => spec.cacert.is_some(),
            "headerEnv" => spec.header_env.is_some(),
            _ => false,
        };
        let inherited =
            !written(&self.targets[index]) && self.defaults.as_ref().is_some_and(written);
        error.within(&if inherited {
            "defaults".to_owned()
        } else {
            format!("targets[{index}]")
        })
    }
}

/// The caller's concurrency, checked, or the default.
pub fn concurrency(asked: Option<u32>) -> Result<u32, InputError> {
    let concurrency = asked.unwrap_or(DEFAULT_CONCURRENCY);
    ensure(
        (1..=MAX_CONCURRENCY).contains(&concurrency),
        "concurrency",
        "expected a whole number from 1 to 4096",
    )?;
    Ok(concurrency)
}

/// An IPv4 and an IPv6 socket that race, and a name lookup that may outlive its attempt.
const FILES_PER_PROBE: u64 = 3;
/// The runtime's own, CA files and the output.
const SPARE_FILES: u64 = 16;

/// How many more files a run at `concurrency` may open.
pub fn files_needed(concurrency: u32) -> u64 {
    SPARE_FILES + u64::from(concurrency) * FILES_PER_PROBE
}

/// `concurrency`, lowered to what fits in `free_files`.
pub fn affordable(concurrency: u32, free_files: u64) -> u32 {
    (free_files.saturating_sub(SPARE_FILES) / FILES_PER_PROBE)
        .min(concurrency.into())
        .max(1) as u32
}

/// The cost of a run over many targets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "codegen", derive(ts_rs::TS))]
pub struct BatchBudget {
    /// The rounds times the longest deadline.
    pub deadline_ms: u64,
    /// The deadline plus the largest overhead.
    pub parent_timeout_ms: u64,
    /// How many targets there are.
    pub targets: u64,
    /// How many are probed at once.
    pub concurrency: u32,
    /// The targets over the concurrency, rounded up.
    pub rounds: u64,
    /// The longest deadline of one target.
    pub longest_deadline_ms: u64,
}

/// Each target's deadline runs from its own start, so a full round may follow a full round.
pub fn budget(policies: &[Policy], concurrency: u32) -> BatchBudget {
    let largest = |of: fn(&Policy) -> u64| policies.iter().map(of).max().unwrap_or(0);
    let (targets, longest_deadline_ms) =
        (policies.len() as u64, largest(|policy| policy.deadline_ms));
    let rounds = targets.div_ceil(concurrency.max(1).into());
    let deadline_ms = rounds * longest_deadline_ms;
    let parent_timeout_ms = deadline_ms + largest(|policy| policy.overhead_ms);
    BatchBudget {
        deadline_ms,
        parent_timeout_ms,
        targets,
        concurrency,
        rounds,
        longest_deadline_ms,
    }
}
