//! Policy and target files: TOML or JSON, read into the core's types, with errors that give the line.

use std::{borrow::Cow, path::Path};

use policy_core::{FromJson, InputError, Json, is_same_field, line_at, parse_json};
use toml::de::{DeTable, DeValue};

use crate::files::read_config;

pub struct Document {
    flag: &'static str,
    text: String,
}

impl Document {
    pub fn open(flag: &'static str, path: &Path, limit: usize) -> Result<Self, InputError> {
        Ok(Self::inline(flag, read_config(flag, path, limit)?))
    }

    pub fn inline(flag: &'static str, text: String) -> Self {
        Self { flag, text }
    }

    pub fn read<T: FromJson>(&self) -> Result<T, InputError> {
        self.with_tree(|tree| T::from_json(tree).map_err(|error| self.place(tree, &error)))
    }

    /// Adds the line to an error about one of this document's fields.
    pub fn locate(&self, error: &InputError) -> InputError {
        self.with_tree(|tree| Ok(self.place(tree, error)))
            .unwrap_or_else(|error| error)
    }

    /// No TOML document starts with a brace or a slash, so the text decides and the file's name does not matter.
    fn with_tree<T>(
        &self,
        read: impl FnOnce(&Json) -> Result<T, InputError>,
    ) -> Result<T, InputError> {
        if self.text.trim_start().starts_with(['{', '/']) {
            return read(&parse_json(&self.text).map_err(|error| error.within(self.flag))?);
        }
        let table = DeTable::parse(&self.text).map_err(|error| {
            let line = line_at(&self.text, error.span().map_or(0, |span| span.start));
            InputError::new(
                self.flag,
                &format!("not valid TOML, at line {line}: {}", error.message()),
            )
        })?;
        read(&self.object(table.get_ref()))
    }

    /// Keys borrow from the text wherever they can, as JSON's do, so that their place can be found.
    fn object<'a>(&'a self, table: &'a DeTable) -> Json<'a> {
        let field = |(key, value): (&'a toml::Spanned<Cow<str>>, &'a toml::Spanned<DeValue>)| {
            (
                Cow::Borrowed(key.get_ref().as_ref()),
                self.value(value.get_ref()),
            )
        };
        Json::Object(table.iter().map(field).collect())
    }

    fn value<'a>(&'a self, value: &'a DeValue) -> Json<'a> {
        let number =
            |digits: &'a str| Json::Number((digits.trim_start_matches('+'), Default::default()));
        match value {
            DeValue::String(text) => Json::String(Cow::Borrowed(text)),
            DeValue::Integer(integer) if integer.radix() == 10 => number(integer.as_str()),
            DeValue::Float(float) => number(float.as_str()),
            // No field takes these, and no reader takes a number without digits.
            DeValue::Integer(_) | DeValue::Datetime(_) => number(""),
            DeValue::Boolean(value) => Json::Bool(*value),
            DeValue::Array(items) => Json::Array(
                items
                    .iter()
                    .map(|item| self.value(item.get_ref()))
                    .collect(),
            ),
            DeValue::Table(table) => self.object(table),
        }
    }

    /// Follows the field's path as far as the document has it; a list's item is placed by its first key.
    fn place(&self, tree: &Json, error: &InputError) -> InputError {
        let offset_of = |key: &str| {
            key.as_ptr()
                .addr()
                .checked_sub(self.text.as_ptr().addr())
                .filter(|&at| at < self.text.len())
        };
        let (mut node, mut offset) = (tree, None);
        for step in error.field().split(['.', '[']) {
            let index = step
                .strip_suffix(']')
                .and_then(|index| index.parse::<usize>().ok());
            let found = match node {
                Json::Object(fields) => fields
                    .iter()
                    .rfind(|(key, _)| is_same_field(key, step))
                    .map(|(key, value)| (offset_of(key), value)),
                Json::Array(items) => {
                    index
                        .and_then(|index| items.get(index))
                        .map(|item| match item {
                            Json::Object(fields) => (
                                fields.iter().filter_map(|(key, _)| offset_of(key)).min(),
                                item,
                            ),
                            _ => (None, item),
                        })
                }
                _ => None,
            };
            let Some((at, child)) = found else { break };
            (node, offset) = (child, at.or(offset));
        }
        let line = offset
            .map(|offset| format!("line {}: ", line_at(&self.text, offset)))
            .unwrap_or_default();
        InputError::new(self.flag, &format!("{line}{error}"))
    }
}
