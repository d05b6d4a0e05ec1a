//! A mistyped command line gets the way forward, and is not repeated: a stray word is often a key,
//! or a URL that holds one.

use clap::{
    Command,
    error::{ContextKind, Error, ErrorKind},
};

use super::tips;

/// What was wrong, and what to type instead.
struct Slip {
    problem: String,
    tip: Option<String>,
}

/// Rewrites each of clap's errors that would quote what was typed. `command` is the subcommand that
/// was named, or else the program.
pub fn explain(error: Error, command: &mut Command) -> Error {
    let slip = match error.kind() {
        ErrorKind::InvalidSubcommand => unknown_command(&error),
        ErrorKind::UnknownArgument => unknown_argument(&error, command),
        ErrorKind::InvalidValue => unknown_value(&error),
        ErrorKind::ValueValidation => malformed_value(&error),
        ErrorKind::TooManyValues => needless_value(&error),
        _ => return error,
    };
    let tip = slip.tip.map(|tip| format!("\n\n  tip: {tip}"));
    command.error(error.kind(), slip.problem + &tip.unwrap_or_default())
}

fn context(error: &Error, kind: ContextKind) -> Option<String> {
    let text = error.get(kind)?.to_string();
    (!text.is_empty()).then_some(text)
}

/// The flag that an error is about, as the help spells it or, if unknown, as it was typed.
fn argument(error: &Error) -> String {
    context(error, ContextKind::InvalidArg).unwrap_or_default()
}

/// clap's own guess, which is one of our names.
fn similar(error: &Error, kind: ContextKind) -> Option<String> {
    let names = context(error, kind)?;
    Some(format!("did you mean '{}'?", names.replace(", ", "' or '")))
}

fn unknown_command(error: &Error) -> Slip {
    let typed = context(error, ContextKind::InvalidSubcommand).unwrap_or_default();
    let tip = tips::for_command(&typed)
        .map(str::to_owned)
        .or_else(|| similar(error, ContextKind::SuggestedSubcommand))
        .unwrap_or_else(|| tips::FIRST_COMMANDS.to_owned());
    Slip {
        problem: "the first word must be a command".to_owned(),
        tip: Some(tip),
    }
}

fn unknown_argument(error: &Error, command: &Command) -> Slip {
    let typed = argument(error);
    if command.has_subcommands() {
        return Slip {
            problem: "the first word must be a command, and flags follow it".to_owned(),
            tip: Some(
                tips::for_command(&typed)
                    .unwrap_or(tips::FIRST_COMMANDS)
                    .to_owned(),
            ),
        };
    }
    if !typed.starts_with('-') {
        return Slip {
            problem: "unexpected argument".to_owned(),
            tip: tips::for_stray_word(&typed, command).map(str::to_owned),
        };
    }
    let problem = if is_plainly_a_flag(&typed) {
        format!("'{}' has no flag '{typed}'", command.get_name())
    } else {
        "unexpected argument that starts with a dash".to_owned()
    };
    let tip = tips::for_flag(&typed, command)
        .map(str::to_owned)
        .or_else(|| similar(error, ContextKind::SuggestedArg));
    Slip { problem, tip }
}

fn is_plainly_a_flag(typed: &str) -> bool {
    let is_short = typed.len() == 2 && typed.bytes().all(|byte| byte.is_ascii_graphic());
    let is_words = typed
        .bytes()
        .all(|byte| byte.is_ascii_lowercase() || byte == b'-');
    is_short || (is_words && typed.len() <= 24 && !typed.contains("-sk-"))
}

fn unknown_value(error: &Error) -> Slip {
    let flag = argument(error);
    let problem = match context(error, ContextKind::ValidValue) {
        Some(values) => format!("'{flag}' takes one of: {values}"),
        None => format!("'{flag}' needs a value"),
    };
    let typed = context(error, ContextKind::InvalidValue).unwrap_or_default();
    let tip = tips::for_value(&flag, &typed)
        .map(str::to_owned)
        .or_else(|| similar(error, ContextKind::SuggestedValue));
    Slip { problem, tip }
}

/// Our parsers say what they expect, and quote nothing.
fn malformed_value(error: &Error) -> Slip {
    let expectation = std::error::Error::source(error).map(|source| format!(": {source}"));
    Slip {
        problem: format!(
            "invalid value for '{}'{}",
            argument(error),
            expectation.unwrap_or_default()
        ),
        tip: None,
    }
}

fn needless_value(error: &Error) -> Slip {
    Slip {
        problem: format!("'{}' takes no value", argument(error)),
        tip: Some("give the flag alone to turn it on, or leave it out".to_owned()),
    }
}
