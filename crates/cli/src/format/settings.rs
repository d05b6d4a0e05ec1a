//! The settings that `discover` found, as lines that set up an API's official client in a shell.

use std::{collections::BTreeSet, path::PathBuf};

use policy_core::{Api, Auth, Report};

use super::words::lines;

/// Where the key came from. The lines point there, and never hold the key.
pub enum KeyPlace {
    Variable(String),
    File(PathBuf),
    Unknown,
}

pub fn shell_lines(report: &Report, key: &KeyPlace) -> String {
    let (Some(api), Some(base_url), Some(model)) = (report.api, &report.base_url, &report.model)
    else {
        return String::new();
    };
    let vendor = api.base_variable().trim_end_matches("_BASE_URL");
    let settings = [
        export(api.base_variable(), &quoted(base_url)),
        export(&format!("{vendor}_MODEL"), &quoted(model)),
    ];
    lines(settings) + &lines(key_lines(api, report.auth, key))
}

/// Every key variable of the client is set or unset. One that was left with the vendor's real key
/// would send that key to this other host.
fn key_lines(api: Api, auth: Option<Auth>, key: &KeyPlace) -> Vec<String> {
    let variable = api.key_variable(auth.unwrap_or(Auth::XApiKey));
    let mut others: BTreeSet<&str> = Auth::ALL
        .iter()
        .map(|&auth| api.key_variable(auth))
        .collect();
    others.remove(variable);

    // The clients insist on some key, even where the server wants none.
    let value = auth.and_then(|_| reference(key));
    let mut lines = vec![export(variable, value.as_deref().unwrap_or("unused"))];
    lines.extend(others.iter().map(|other| format!("unset {other}")));
    if auth.is_some() && value.is_none() {
        lines.push(format!("# Now set {variable} to your key."));
    }
    if let Some(auth) = auth.filter(|&auth| !client_sends(api, auth)) {
        lines.push(format!("# The server wants the key in the header {}: add that to the default headers of the client.", auth.name()));
    }
    lines
}

/// Whether the official client puts a key from its variables in this header by itself.
fn client_sends(api: Api, auth: Auth) -> bool {
    auth == Auth::Bearer || (auth == Auth::XApiKey && api == Api::Messages)
}

/// Shell text that expands to the key.
fn reference(key: &KeyPlace) -> Option<String> {
    match key {
        KeyPlace::Variable(name) => Some(format!("\"${name}\"")),
        KeyPlace::File(path) => Some(format!("\"$(tr -d '\\r' < {})\"", quoted(path.to_str()?))),
        KeyPlace::Unknown => None,
    }
}

fn export(variable: &str, value: &str) -> String {
    format!("export {variable}={value}")
}

fn quoted(text: &str) -> String {
    let quoted = shlex::try_quote(text).expect("no URL, id or path holds a NUL");
    quoted.into_owned()
}
