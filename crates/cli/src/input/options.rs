//! The flags as the core's options, and the core's errors in the words of flags.

use std::{ffi::OsString, path::Path};

use policy_core::{
    Audience, Document, Host, InputError, Layer, Limit, Millis, Overrides, Policy, PolicyInput,
    PolicySpec, Preset, Target, TargetSpec, Task, batch, flag,
};
use prober::Authorities;

use super::files::{Source, is_dash};
use crate::{
    args::{KEY_IS_NO_ARGUMENT, PolicyFlags},
    deadline::Deadline,
};

const POLICY_FLAG: &str = "--policy";

/// What the command line says about every target.
pub struct Options {
    pub overrides: Overrides,
    pub deadline: Deadline,
    /// The text of `--policy`, to find the line of an error in.
    policy_document: Option<Document>,
}

impl Options {
    /// `preset` is the command's own, and `spec` holds all flags but the policy's.
    pub fn read(
        preset: Preset,
        policy: &PolicyFlags,
        spec: TargetSpec,
    ) -> Result<Self, InputError> {
        let top = TargetSpec {
            policy: Some(PolicyInput(policy.spec())),
            ..spec
        };
        let mut options = Self {
            overrides: Overrides {
                base_policy: preset.into(),
                top,
            },
            deadline: Deadline::from_now(Policy::preset(preset).deadline_ms()),
            policy_document: None,
        };
        options.adopt_deadline();
        if let Some(given) = &policy.policy {
            options.read_policy(given)?;
            options.adopt_deadline();
        }
        Ok(options)
    }

    /// A policy that is wrong so far is left for later, since a targets file may yet complete it.
    fn adopt_deadline(&mut self) {
        if let Ok(policy) = self.overrides.policy() {
            self.deadline = self.deadline.with_length(policy.deadline_ms());
        }
    }

    fn read_policy(&mut self, given: &str) -> Result<(), InputError> {
        if let Ok(preset) = given.parse::<Preset>() {
            self.overrides.base_policy = preset.into();
            return Ok(());
        }
        let path = Path::new(given);
        let document = Document::new(if given.trim_start().starts_with('{') {
            given.to_owned()
        } else if is_dash(path) || path.exists() {
            Source::small(POLICY_FLAG, path).read_filled(self.deadline)?
        } else {
            let problem = "is not smoke, wait, JSON text or a file that exists";
            return Err(InputError::new(POLICY_FLAG, problem));
        });
        let spec: PolicySpec = document
            .read()
            .map_err(|error| in_file(POLICY_FLAG, &error))?;
        self.overrides.base_policy = spec.over(&self.overrides.base_policy);
        self.policy_document = Some(document);
        Ok(())
    }

    pub fn policy(&self) -> Result<Policy, InputError> {
        self.overrides.policy().map_err(|error| self.blame(error))
    }

    /// The one target that the flags describe. Read other files first: the time that any pipe took
    /// comes off its deadline.
    pub fn target(&self, task: Task) -> Result<Target, InputError> {
        let mut host = host();
        if let Some(path) = &self.overrides.top.api_key_file {
            let key = Source::small("--api-key-file", Path::new(path)).read(self.deadline)?;
            host.key_files.insert(path.clone(), key);
        }
        let mut overrides = self.overrides.clone();
        if let Some(PolicyInput(policy)) = &mut overrides.top.policy
            && self.deadline.was_held_up()
        {
            self.policy()?;
            let left = Millis(self.deadline.left().as_millis() as u64);
            policy.deadline = Some(Limit(Some(left)));
        }
        overrides
            .target(task, &host)
            .map_err(|error| self.blame(error))
    }

    /// Names the flag, or the line of `--policy`, that an error of the core is about.
    pub fn blame(&self, error: InputError) -> InputError {
        match &self.policy_document {
            Some(document) if error.layer() == Layer::BasePolicy => {
                in_file(POLICY_FLAG, &document.locate(&error))
            }
            _ => as_flag(error),
        }
    }
}

/// The certificates of a target that flags describe.
pub fn authorities(target: &Target) -> Result<Authorities, InputError> {
    Authorities::new([&*target.route]).map_err(|(_, error)| as_flag(error))
}

/// This process's variables, with no key file yet.
pub fn host() -> Host {
    let text = |text: OsString| text.to_string_lossy().into_owned();
    let env = std::env::vars_os().map(|(name, value)| (text(name), text(value)));
    Host::new(env.collect(), Audience::Cli)
}

/// The concurrency that will hold under this process's open-file limit.
pub fn concurrency(asked: Option<u32>) -> Result<u32, InputError> {
    batch::concurrency(asked).map(prober::affordable_concurrency)
}

/// An error in the file that `flag` names.
pub fn in_file(flag: &str, error: &InputError) -> InputError {
    InputError::new(flag, error.to_string())
}

/// Names the flag in an error that the core made about a field.
pub fn as_flag(error: InputError) -> InputError {
    if error.is_about_a_variable() {
        return error;
    }
    let path = error.field();
    let field = path.trim_start_matches("policy.").split(['.', '[']).next();
    let problem = error.problem();
    match field.unwrap_or_default() {
        "" => error,
        "url" => InputError::new("URL", problem),
        "addresses" => InputError::new("--address", problem),
        "key" => InputError::new("--key", format!("{problem}\n\n  tip: {KEY_IS_NO_ARGUMENT}")),
        field => InputError::new(&flag(field), problem),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_is_called_by_its_flag_and_a_variable_by_its_name() {
        let called = |error| as_flag(error).field();
        let timeout = InputError::new("attemptTimeout", "no").within("policy");
        assert_eq!(called(timeout), "--attempt-timeout");
        assert_eq!(called(InputError::new("addresses", "no")), "--address");
        assert_eq!(called(InputError::new("https_proxy", "no")), "https_proxy");
    }
}
