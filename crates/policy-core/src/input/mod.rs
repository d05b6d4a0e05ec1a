//! Reading what users wrote, with errors that name the field and never repeat its value.
//!
//! Text becomes a `serde_json` tree within fixed limits (`tree`), and serde's derived readers take
//! their types from that tree (`reader`).

#[cfg(feature = "files")]
mod document;
mod duration;
mod error;
mod fields;
#[cfg(feature = "files")]
mod line;
mod reader;
mod spelling;
mod tree;

use std::collections::BTreeMap;

#[cfg(feature = "files")]
pub use document::Document;
pub use duration::{Millis, format_ms, seconds};
pub(crate) use duration::{parse_milliseconds, parse_number, parse_seconds};
pub use error::{InputError, Layer};
pub(crate) use error::{ensure, expected};
pub(crate) use reader::{DURATION, Source, TEXT_OR_STRUCT, parsed, read};
pub use spelling::flag;
pub(crate) use spelling::{looks_like_variable, nearest, position, trimmed, unquoted};
pub use tree::{MAX_INPUT_BYTES, bounded_tree, read_json};
pub(crate) use tree::{MAX_ITEMS, parse_json};

/// Strings by name: headers, or environment variables.
pub type Strings = BTreeMap<String, String>;

/// Describes a number or a text in the schemas.
#[cfg(feature = "codegen")]
#[derive(schemars::JsonSchema)]
#[schemars(untagged, inline)]
#[expect(dead_code, reason = "only describes the schema")]
pub(crate) enum Scalar {
    Text(String),
    Number(#[schemars(range(min = 0))] f64),
}
