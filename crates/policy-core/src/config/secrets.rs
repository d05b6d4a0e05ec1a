//! Which key and which headers a target sends.

use super::{host::Host, spec::TargetSpec};
use crate::{
    diagnose::KeySource,
    dialect::{Api, forgiving_base_path},
    http::Header,
    input::{InputError, Strings, looks_like_variable},
    route::{Credentials, Env, Key, Url, check_headers, named_variable},
};

const OWN_KEY_VARIABLE: &str = "INFERPROBE_API_KEY";

/// Which variables a target may take its URL and key from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Variables {
    /// Also inferprobe's own, and the vendors'.
    Ambient,
    /// Only those that it names, as befits one of many targets.
    Named,
}

pub(super) fn credentials(
    spec: &TargetSpec,
    url: &Url,
    api: Api,
    host: &Host,
    variables: Variables,
) -> Result<Credentials, InputError> {
    let key = match (named_key(spec, host)?, variables) {
        (Some(key), _) => key,
        (None, Variables::Ambient) => ambient_key(url, api, &host.env)?,
        (None, Variables::Named) => Key::absent(),
    };
    Ok(Credentials {
        key: Key {
            auth: spec.auth.or(key.auth),
            ..key
        },
        login: url.login().cloned(),
        headers: headers(spec, &host.env)?,
    })
}

fn named_key(spec: &TargetSpec, host: &Host) -> Result<Option<Key>, InputError> {
    spec.ensure_one_key()?;
    let key = if let Some(text) = &spec.api_key {
        Key::new(text, KeySource::Option).map_err(|error| error.within("apiKey"))
    } else if let Some(name) = &spec.api_key_env {
        let text = named_variable(&host.env, name, "apiKeyEnv")?;
        key_of_variable(name.trim(), text).map_err(|error| error.within("apiKeyEnv"))
    } else if let Some(path) = &spec.api_key_file {
        let unread = InputError::new("", "the file is missing or unreadable");
        let key = host
            .key_files
            .get(path)
            .ok_or(unread)
            .and_then(|text| Key::new(text, KeySource::File));
        key.map_err(|error| error.within("apiKeyFile"))
    } else {
        return Ok(None);
    };
    key.map(Some)
}

fn ambient_key(url: &Url, api: Api, env: &Env) -> Result<Key, InputError> {
    let read = |name: &str| key_of_variable(name, &env[name]).map_err(|error| error.within(name));
    if env.contains_key(OWN_KEY_VARIABLE) {
        return read(OWN_KEY_VARIABLE);
    }
    let path = forgiving_base_path(url, api, "");
    let own_vendor = api.dialect().vendor();
    let every_vendor = Api::ALL.iter().map(|api| api.dialect().vendor());
    for vendor in [own_vendor].into_iter().chain(every_vendor) {
        if let Some(variable) = vendor.key_variable(env)
            && vendor.owns(url, &path, env)
        {
            return Ok(Key {
                auth: variable.auth,
                ..read(variable.name)?
            });
        }
    }
    let withheld = own_vendor.key_variable(env).map(|variable| Key {
        source: Some(KeySource::Withheld),
        variable: Some(variable.name.to_owned()),
        ..Key::default()
    });
    Ok(withheld.unwrap_or_else(Key::absent))
}

fn key_of_variable(name: &str, text: &str) -> Result<Key, InputError> {
    let key = Key::new(text, KeySource::Variable)?;
    let is_shown = key.secret.is_some() && looks_like_variable(name);
    Ok(Key {
        variable: is_shown.then(|| name.to_owned()),
        ..key
    })
}

fn headers(spec: &TargetSpec, env: &Env) -> Result<Vec<Header>, InputError> {
    let pairs = |given: &Option<Strings>| Vec::from_iter(given.clone().unwrap_or_default());
    let mut headers =
        check_headers(&pairs(&spec.headers)).map_err(|error| error.within("headers"))?;
    let mut of_variables = pairs(&spec.header_env);
    for (_, value) in &mut of_variables {
        *value = named_variable(env, value, "headerEnv")?.to_owned();
    }
    headers.extend(check_headers(&of_variables).map_err(|error| error.within("headerEnv"))?);
    Ok(headers)
}
