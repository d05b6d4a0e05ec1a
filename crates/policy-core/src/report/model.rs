//! Listed models, whose ids are the only server text that is ever shown.

use serde::{Deserialize, Serialize};

use crate::policy::READY_MARKER;

const MAX_ID_BYTES: usize = 256;

/// A model that the server lists.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(
    feature = "codegen",
    derive(schemars::JsonSchema, ts_rs::TS),
    ts(optional_fields)
)]
pub struct Model {
    /// What to name in a request.
    pub id: String,
    /// Its context window, if the list gives one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub context_tokens: Option<u64>,
}

/// Whether an id is short, steers no terminal, and cannot pass for the marker of a pass.
pub(crate) fn is_printable_id(id: &str) -> bool {
    !id.trim().is_empty()
        && id.len() <= MAX_ID_BYTES
        && !id.contains(steers_terminal)
        && !id.contains(READY_MARKER)
}

/// Whether a terminal would obey the character, break a line at it or reverse the text after it.
pub fn steers_terminal(character: char) -> bool {
    let breaks_or_reverses = matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    character.is_control() || breaks_or_reverses
}
