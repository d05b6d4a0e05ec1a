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
    let settings = [
        export(api.base_variable(), &quoted(base_url)),
        export(&variable(api, "MODEL"), &quoted(model)),
    ];
    lines(settings) + &lines(key_lines(api, report.auth, key))
}

/// Every key variable of the client is set or unset. One that was left with the vendor's real key
/// would send that key to this other host.
fn key_lines(api: Api, auth: Option<Auth>, key: &KeyPlace) -> Vec<String> {
    let own = api.key_variable(auth.unwrap_or(Auth::XApiKey));
    let every = Auth::ALL.iter().map(|&auth| api.key_variable(auth));
    let others: BTreeSet<&str> = every.filter(|&other| other != own).collect();

    // The clients insist on some key, even where the server wants none.
    let value = auth.map_or("unused".to_owned(), |_| reference(key));
    let mut lines = vec![export(own, &value)];
    lines.extend(others.iter().map(|other| format!("unset {other}")));
    if let Some(auth) = auth.filter(|&auth| !client_sends(api, auth)) {
        let header = format!("\"{}: ${own}\"", auth.name());
        lines.push(export(&variable(api, "CUSTOM_HEADERS"), &header));
    }
    lines
}

/// `OPENAI_MODEL` or `ANTHROPIC_MODEL`, for the suffix `MODEL`.
fn variable(api: Api, suffix: &str) -> String {
    api.base_variable().replace("BASE_URL", suffix)
}

/// Whether the official client puts a key from its variables in this header by itself.
fn client_sends(api: Api, auth: Auth) -> bool {
    auth == Auth::Bearer || (auth == Auth::XApiKey && api == Api::Messages)
}

/// Shell text that expands to the key.
fn reference(key: &KeyPlace) -> String {
    match key {
        KeyPlace::Variable(name) => format!("\"${name}\""),
        // A key is visible ASCII, so this drops only the spaces around it and a byte order mark.
        KeyPlace::File(path) => format!(
            "\"$(LC_ALL=C tr -cd '[:graph:]' < {})\"",
            quoted(&path.to_string_lossy())
        ),
        KeyPlace::Unknown => "REPLACE_WITH_YOUR_KEY".to_owned(),
    }
}

fn export(variable: &str, value: &str) -> String {
    format!("export {variable}={value}")
}

fn quoted(text: &str) -> String {
    let quoted = shlex::try_quote(text).expect("no URL, id or path holds a NUL");
    quoted.into_owned()
}
