//! `${NAME}` in the strings of an OpenClaw config.

use serde_json::Value;

use crate::route::Env;

/// No name, URL or placeholder is this long, and it keeps a string of many references from growing without end.
const MAX_TEXT_BYTES: usize = 16 << 10;

/// Reads the strings of one config as OpenClaw does.
#[derive(Clone, Copy)]
pub(super) struct Variables<'a> {
    pub env: &'a Env,
    /// The config's own `env`, which stands in for what the environment lacks.
    pub inline: &'a Value,
}

impl Variables<'_> {
    /// A string with its variables put in, and trimmed. `None` for a blank one, or any other type.
    pub fn text(self, value: &Value) -> Option<String> {
        let mut rest = value.as_str()?;
        let mut text = String::new();
        while let Some((before, after)) = rest.split_once("${") {
            let name_length = after.bytes().take_while(is_name_byte).count();
            let (name, tail) = after.split_at(name_length);
            let starts_well = name.starts_with(|first: char| !first.is_ascii_digit());
            let Some(tail) = tail.strip_prefix('}').filter(|_| starts_well) else {
                text.extend([before, "${"]);
                rest = after;
                continue;
            };
            match (before.strip_suffix('$'), self.value(name)) {
                (None, Some(value)) => text.extend([before, value]),
                // `$${NAME}` is an escape, and a variable with no value stays as it is written.
                (unescaped, _) => text.extend([unescaped.unwrap_or(before), "${", name, "}"]),
            }
            if text.len() > MAX_TEXT_BYTES {
                return None;
            }
            rest = tail;
        }
        text += rest;
        Some(text.trim().to_owned()).filter(|text| !text.is_empty())
    }

    fn value(&self, name: &str) -> Option<&str> {
        let sources = [
            self.env.get(name).map(String::as_str),
            self.inline[name].as_str(),
            self.inline["vars"][name].as_str(),
        ];
        sources
            .into_iter()
            .flatten()
            .find(|value| !value.is_empty())
    }
}

fn is_name_byte(byte: &u8) -> bool {
    matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_')
}
