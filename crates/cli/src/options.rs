//! From flags and the environment to the core's options.

use std::path::Path;

use policy_core::{
    Env, InputError, MAX_INPUT_BYTES, PolicyInput, PolicySpec, Preset, Strings, TargetSpec,
    batch::{Overrides, Targets},
};

use crate::{
    args::{Many, PolicyFlags, Probe},
    document::Document,
    files::{SMALL_FILE_BYTES, read_text},
};

pub fn environment() -> Env {
    let text = |text: std::ffi::OsString| text.to_string_lossy().into_owned();
    Strings(
        std::env::vars_os()
            .map(|(name, value)| (text(name), text(value)))
            .collect(),
    )
}

impl PolicyFlags {
    /// `--policy`, over the command's own preset.
    fn base(&self, preset: Preset) -> Result<PolicySpec, InputError> {
        let Some(given) = &self.policy else {
            return Ok(preset.into());
        };
        let document = match given.parse::<Preset>() {
            Ok(preset) => return Ok(preset.into()),
            Err(_) if given.trim_start().starts_with('{') => {
                Document::inline("--policy", given.clone())
            }
            Err(_) if !Path::new(given).exists() => {
                return Err(InputError::new(
                    "--policy",
                    "is not smoke, wait, JSON text or a file that exists",
                ));
            }
            Err(_) => Document::open("--policy", Path::new(given), SMALL_FILE_BYTES)?,
        };
        let spec = document.read::<PolicySpec>()?.over(&preset.into());
        // A field that the flags leave wrong is the file's to answer for, with its line.
        match (spec.resolve(), self.flags().over(&spec).resolve()) {
            (Err(error), Err(_)) => Err(document.locate(&error)),
            _ => Ok(spec),
        }
    }

    fn flags(&self) -> PolicySpec {
        let Self {
            attempts,
            attempt_timeout,
            connect_timeout,
            delay,
            backoff,
            deadline,
            ..
        } = *self;
        PolicySpec {
            attempts,
            attempt_timeout,
            connect_timeout,
            delay,
            backoff,
            deadline,
            ..PolicySpec::default()
        }
    }

    pub fn spec(&self, preset: Preset) -> Result<PolicySpec, InputError> {
        Ok(self.flags().over(&self.base(preset)?))
    }

    /// A targets file's own policies lie over `--policy` and under the other flags.
    pub fn overrides(&self, preset: Preset, top: TargetSpec) -> Result<Overrides, InputError> {
        let top = TargetSpec {
            policy: Some(PolicyInput(self.flags())),
            ..top
        };
        Ok(Overrides {
            base_policy: self.base(preset)?,
            top,
        })
    }
}

impl Probe {
    /// The target that the flags describe, less its policy.
    pub fn spec(&self) -> Result<TargetSpec, InputError> {
        let access = &self.access;
        let key_file = access.api_key_file.as_deref();
        Ok(TargetSpec {
            url: self.url.clone(),
            model: self.model.clone(),
            api: self.api,
            stream: self.stream.then_some(true),
            tools: self.tools.then_some(true),
            expect_model: self.expect_model.then_some(true),
            api_key: key_file
                .map(|path| read_text("--api-key-file", path, SMALL_FILE_BYTES))
                .transpose()?,
            api_key_env: access.api_key_env.clone(),
            auth: access.auth,
            header_env: Some(Strings(access.header_env.clone())),
            cacert: access.cacert.clone(),
            ..TargetSpec::default()
        })
    }
}

/// Names the flag in an error that the core made about a field.
pub fn as_flag(error: InputError) -> InputError {
    let flag = match error.field().trim_start_matches("policy.") {
        "url" => "URL",
        "apiKey" => "--api-key-file",
        "apiKeyEnv" => "--api-key-env",
        "headerEnv" => "--header-env",
        "attemptTimeout" => "--attempt-timeout",
        "connectTimeout" => "--connect-timeout",
        field @ ("model" | "api" | "cacert" | "attempts" | "delay" | "deadline") => {
            &format!("--{field}")
        }
        _ => return error,
    };
    InputError::new(flag, error.problem())
}

impl Many {
    /// The concurrency that will hold under this process's open-file limit.
    pub fn concurrency(&self) -> Result<u32, InputError> {
        policy_core::batch::concurrency(self.concurrency).map(prober::affordable_concurrency)
    }
}

pub fn read_targets(path: &Path) -> Result<(Document, Targets), InputError> {
    let document = Document::open("--targets", path, MAX_INPUT_BYTES)?;
    let targets: Targets = document.read()?;
    targets
        .ensure_no_keys()
        .map_err(|error| document.locate(&error))?;
    Ok((document, targets))
}
