//! What the core is told of the machine that it runs on.

use crate::{diagnose::Audience, input::Strings, route::Env};

/// Everything outside the options that bears on a target. It holds secrets, so it has no `Debug`.
#[derive(Clone)]
pub struct Host {
    /// The environment variables.
    pub env: Env,
    /// The text of each file that an `apiKeyFile` names, by its path as written.
    pub key_files: Strings,
    /// Who will read the hints.
    pub audience: Audience,
}

impl Host {
    /// A host with these variables and no key files.
    pub fn new(env: Env, audience: Audience) -> Self {
        Self {
            env,
            key_files: Strings::new(),
            audience,
        }
    }
}
