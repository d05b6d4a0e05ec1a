//! Reading an OpenClaw config, which is JSON5.

use std::path::Path;

use policy_core::{InputError, bounded_tree};
use serde::Deserialize;
use serde_json::Value;

use super::files::Source;
use crate::deadline::Deadline;

const FLAG: &str = "--openclaw-config";

/// The parser has no limit on nesting, so the core's builder of trees is put between.
#[derive(Deserialize)]
struct Config(#[serde(deserialize_with = "bounded_tree")] Value);

pub fn read(path: &Path, deadline: Deadline) -> Result<Value, InputError> {
    let text = Source::small(FLAG, path).read_filled(deadline)?;
    let Config(tree) = json5::from_str(&text).map_err(|error| refusal(&error))?;
    Ok(tree)
}

fn refusal(error: &json5::Error) -> InputError {
    // An error with no code is one of the core's limits, whose words quote nothing.
    let Some(position) = error.position().filter(|_| error.code().is_some()) else {
        return InputError::new(FLAG, error.to_string());
    };
    InputError::new(
        FLAG,
        format!("not valid JSON5, at line {}", position.line + 1),
    )
}
