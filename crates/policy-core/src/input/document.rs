//! Policy and target files: TOML or JSON, with errors that give the line.

use serde::de::{DeserializeOwned, DeserializeSeed};
use serde_json::Value;
use toml_parser::lexer::TokenKind;

use super::{
    error::InputError,
    line::{StopAt, written_part},
    reader::{Source, read},
    spelling::trimmed,
    tree::{MAX_DEPTH, MAX_ITEMS, TOO_DEEP, TOO_LONG, bounded_tree, parse_json},
};

/// The text of a file in either syntax. Only the text is kept, since a tree is many times its size.
pub struct Document {
    text: String,
}

impl Document {
    /// Takes a file's text, which is not parsed yet.
    pub fn new(text: String) -> Self {
        Self { text }
    }

    /// Reads a type of this crate. An error has its line already.
    pub fn read<T: DeserializeOwned>(&self) -> Result<T, InputError> {
        read(&self.tree()?, Source::Text).map_err(|error| self.locate(&error))
    }

    /// Puts the line before an error about one of this document's fields.
    pub fn locate(&self, error: &InputError) -> InputError {
        match self.line_of(error) {
            Some(line) => InputError::new("", format!("line {line}: {error}")),
            None => error.clone(),
        }
    }

    /// No TOML document starts with a brace or a slash, so the file's name does not matter.
    fn is_json(&self) -> bool {
        trimmed(&self.text).starts_with(['{', '/'])
    }

    fn tree(&self) -> Result<Value, InputError> {
        self.parse().map_err(|error| match self.copying_mark() {
            Some(mark) => InputError::new("", format!("{error}; {mark}")),
            None => error,
        })
    }

    /// What copying from a web page or a chat leaves in a text, and a parser does not name.
    fn copying_mark(&self) -> Option<String> {
        let marks = [
            ("```", "a Markdown code fence; remove it"),
            ("\u{a0}", "a no-break space; retype it as a plain one"),
            ("“", "a curly quote; retype it as a plain one"),
        ];
        marks.into_iter().find_map(|(mark, problem)| {
            let line = self.line_at(self.text.find(mark)?);
            Some(format!("line {line} has {problem}"))
        })
    }

    fn parse(&self) -> Result<Value, InputError> {
        if self.is_json() {
            return parse_json(&self.text);
        }
        self.check_toml_limits()?;
        let tree = toml::Deserializer::parse(&self.text).and_then(bounded_tree);
        tree.map_err(|error| self.not_toml(error.span().unwrap_or_default().start, error.message()))
    }

    /// The TOML parser builds a whole document before it gives any of it, so the limits are first
    /// checked on the tokens alone.
    fn check_toml_limits(&self) -> Result<(), InputError> {
        let mut commas_in_open_lists = Vec::new();
        let mut list_headers = 0;
        let mut line_start = 0;
        for token in toml_parser::Source::new(&self.text).lex() {
            let offset = token.span().start();
            match token.kind() {
                TokenKind::Newline => line_start = token.span().end(),
                TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => {
                    let is_header = commas_in_open_lists.is_empty()
                        && self.text[offset..].starts_with("[[")
                        && self.text[line_start..offset].trim_start().is_empty();
                    list_headers += usize::from(is_header);
                    commas_in_open_lists.push(0);
                }
                TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                    commas_in_open_lists.pop();
                }
                TokenKind::Comma => {
                    if let Some(commas) = commas_in_open_lists.last_mut() {
                        *commas += 1;
                    }
                }
                _ => {}
            }
            if commas_in_open_lists.len() > MAX_DEPTH {
                return Err(self.not_toml(offset, TOO_DEEP));
            }
            if list_headers > MAX_ITEMS || commas_in_open_lists.last() > Some(&MAX_ITEMS) {
                return Err(self.not_toml(offset, TOO_LONG));
            }
        }
        Ok(())
    }

    fn not_toml(&self, offset: usize, problem: &str) -> InputError {
        let line = self.line_at(offset);
        if problem == TOO_LONG {
            return InputError::new("", format!("{problem}, at line {line}"));
        }
        InputError::new("", format!("not valid TOML, at line {line}: {problem}"))
    }

    fn line_of(&self, error: &InputError) -> Option<usize> {
        let path = written_part(error.path(), &self.tree().ok()?);
        if path.is_empty() {
            return None;
        }
        if self.is_json() {
            let text = self.text.trim_start_matches('\u{feff}');
            let stop = StopAt(&path).deserialize(&mut serde_json::Deserializer::from_str(text));
            return Some(stop.err()?.line());
        }
        let stop = StopAt(&path).deserialize(toml::Deserializer::parse(&self.text).ok()?);
        Some(self.line_at(stop.err()?.span()?.start))
    }

    fn line_at(&self, offset: usize) -> usize {
        let before = self.text.bytes().take(offset);
        1 + before.filter(|&byte| byte == b'\n').count()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn located(text: &str, error: InputError) -> String {
        Document::new(text.to_owned()).locate(&error).to_string()
    }

    #[test]
    fn an_error_gets_the_line_of_its_field_or_else_of_what_holds_it() {
        let toml = "[[targets]]\nurl = 'a'\n\n[[targets]]\nname = 'b'\nAPI_KEY_ENV = 'c'\n";
        let json =
            "{\"targets\": [\n{\"url\": \"a\"},\n\n{\"name\":\n\"b\",\n\"api-key-env\": \"c\"}]}";
        let about = |field| InputError::new(field, "no").at(1).within("targets");
        for text in [toml, json] {
            assert_eq!(
                located(text, about("apiKeyEnv")),
                "line 6: targets[1].apiKeyEnv: no"
            );
            assert_eq!(located(text, about("url")), "line 4: targets[1].url: no");
            assert_eq!(
                located(text, InputError::new("defaults", "no")),
                "defaults: no"
            );
        }
    }

    #[test]
    fn the_marks_of_copying_are_named() {
        let refusal = |text: &str| {
            Document::new(text.to_owned())
                .tree()
                .unwrap_err()
                .to_string()
        };
        assert!(refusal("```toml\ndelay = 1\n```").contains("line 1 has a Markdown code fence"));
        assert!(refusal("\ndelay =\u{a0}1").contains("line 2 has a no-break space"));
    }

    #[test]
    fn too_many_targets_are_refused_in_each_toml_form() {
        let inline = format!("targets = [{}]", "{},".repeat(MAX_ITEMS + 1));
        for text in [inline, "[[targets]]\n".repeat(MAX_ITEMS + 1)] {
            let refusal = Document::new(text).check_toml_limits().unwrap_err();
            assert!(refusal.problem().starts_with(TOO_LONG));
        }
    }
}
