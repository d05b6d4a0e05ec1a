//! Results in each format. Nothing here reads or writes; it only makes text.

pub mod attempt;
pub mod budget;
pub mod denial;
pub mod discovery;
pub mod explanation;
mod grid;
mod junit;
mod prometheus;
pub mod report;
mod row;
pub mod settings;
mod style;
pub mod table;
pub mod warnings;
pub mod words;

use clap::ValueEnum;
use policy_core::to_json;
pub use row::Row;
pub use style::{Style, Tone};

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Junit,
    Prometheus,
}

impl Format {
    /// Only the text differs from one command to another, so the command gives that.
    pub fn render(self, rows: &[Row], text: impl FnOnce() -> String) -> String {
        match self {
            Self::Text => text(),
            Self::Json => rows.iter().map(|row| json_line(row.report)).collect(),
            Self::Junit => junit::document(rows),
            Self::Prometheus => prometheus::metrics(rows),
        }
    }
}

pub fn json_line(value: &impl serde::Serialize) -> String {
    to_json(value) + "\n"
}
