//! Usage errors that repeat nothing secret. A stray argument is often a key, or a URL that holds one.

use clap::{
    builder::StyledStr,
    error::{ContextKind, ContextValue, Error, ErrorKind},
};

const HIDDEN: &str = "(not shown)";

pub fn without_values(mut error: Error) -> Error {
    let hide = |error: &mut Error, kind, harmless: fn(&str) -> bool| {
        if matches!(error.get(kind), Some(ContextValue::String(text)) if !harmless(text)) {
            error.insert(kind, ContextValue::String(HIDDEN.to_owned()));
        }
    };
    hide(&mut error, ContextKind::InvalidValue, str::is_empty);
    hide(&mut error, ContextKind::InvalidSubcommand, is_word);
    if error.kind() == ErrorKind::UnknownArgument {
        hide(&mut error, ContextKind::InvalidArg, |text| {
            text.starts_with('-') && is_word(text)
        });
        let offers_key = matches!(error.get(ContextKind::InvalidArg), Some(ContextValue::String(flag))
            if ["--api-key", "--key", "--token"].contains(&flag.as_str()));
        let tip = "a key is never an argument: set INFERPROBE_API_KEY, or use --api-key-env or --api-key-file";
        // clap's own tip quotes the argument.
        let tips = offers_key
            .then(|| StyledStr::from(tip))
            .into_iter()
            .collect();
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(tips));
    }
    error
}

fn is_word(text: &str) -> bool {
    text.len() <= 20
        && !text.starts_with("sk-")
        && text
            .bytes()
            .all(|byte| byte.is_ascii_lowercase() || byte == b'-')
}
