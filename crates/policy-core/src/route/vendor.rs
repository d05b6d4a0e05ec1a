//! The variables that each vendor's own clients read, and the hosts that their keys may go to.

use super::{
    credentials::Auth,
    env::{Env, variable},
    url::Url,
};

pub(crate) struct Vendor {
    pub origin: &'static str,
    pub base_variable: &'static str,
    pub key_variables: &'static [KeyVariable],
}

pub(crate) struct KeyVariable {
    pub name: &'static str,
    /// The header that the vendor's clients put this key in, if it is not the API's usual one.
    pub auth: Option<Auth>,
}

pub(crate) const OPENAI: Vendor = Vendor {
    origin: "https://api.openai.com:443",
    base_variable: "OPENAI_BASE_URL",
    key_variables: &[KeyVariable {
        name: "OPENAI_API_KEY",
        auth: None,
    }],
};

pub(crate) const ANTHROPIC: Vendor = Vendor {
    origin: "https://api.anthropic.com:443",
    base_variable: "ANTHROPIC_BASE_URL",
    key_variables: &[
        KeyVariable {
            name: "ANTHROPIC_API_KEY",
            auth: None,
        },
        KeyVariable {
            name: "ANTHROPIC_AUTH_TOKEN",
            auth: Some(Auth::Bearer),
        },
    ],
};

impl Vendor {
    /// The first of its key variables that is set.
    pub(crate) fn key_variable(&self, env: &Env) -> Option<&'static KeyVariable> {
        self.key_variables
            .iter()
            .find(|key| variable(env, key.name).is_some())
    }

    /// Whether `path` on the URL's origin is the vendor's own, or lies under its base-URL variable.
    pub(crate) fn owns(&self, url: &Url, path: &str, env: &Env) -> bool {
        let lies_under = |base: Url| {
            let rest = path.strip_prefix(base.path());
            // A server may decode `%2f` and then follow a `..` out of the base.
            let stays_inside =
                |rest: &str| (rest.is_empty() || rest.starts_with('/')) && !rest.contains("..");
            base.origin() == url.origin() && rest.is_some_and(stays_inside)
        };
        let base = variable(env, self.base_variable).and_then(|base| Url::typed(base).ok());
        url.origin() == self.origin || base.is_some_and(lies_under)
    }
}
