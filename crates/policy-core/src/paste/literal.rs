//! Values as Python's `repr` and Node's `inspect` print them, of which JSON is nearly a subset.

use serde_json::{Map, Value};

/// No error nests deeper, and it bounds the stack.
const MAX_DEPTH: usize = 32;

/// The value at the start of `text`.
pub fn parse(text: &str) -> Option<Value> {
    Parser { rest: text }.value(0)
}

struct Parser<'a> {
    rest: &'a str,
}

impl Parser<'_> {
    fn take(&mut self, token: &str) -> bool {
        let after = self.rest.trim_start().strip_prefix(token);
        self.rest = after.unwrap_or(self.rest);
        after.is_some()
    }

    fn value(&mut self, depth: usize) -> Option<Value> {
        if depth > MAX_DEPTH {
            return None;
        }
        if self.take("{") {
            return self.object(depth);
        }
        if self.take("[") {
            return self.list(depth);
        }
        if let Some(text) = self.string() {
            return Some(text.into());
        }
        // Node names the class before an object, as in `Headers { ... }`.
        let word = self.word();
        if self.take("{") {
            return self.object(depth);
        }
        Some(word.parse::<i64>().map_or(Value::Null, Value::from))
    }

    fn object(&mut self, depth: usize) -> Option<Value> {
        let mut fields = Map::new();
        while !self.take("}") {
            let key = self.string().unwrap_or_else(|| self.word());
            if !self.take(":") {
                return None;
            }
            fields.insert(key, self.value(depth + 1)?);
            self.take(",");
        }
        Some(fields.into())
    }

    fn list(&mut self, depth: usize) -> Option<Value> {
        let mut items = Vec::new();
        while !self.take("]") {
            items.push(self.value(depth + 1)?);
            if !self.take(",") {
                return self.take("]").then(|| items.into());
            }
        }
        Some(items.into())
    }

    /// A number, a bare key, or a name such as `None` or `undefined`.
    fn word(&mut self) -> String {
        let end = self
            .rest
            .find([',', ':', '{', '}', '[', ']'])
            .unwrap_or(self.rest.len());
        let (word, rest) = self.rest.split_at(end);
        self.rest = rest;
        word.trim().to_owned()
    }

    /// Node prints a long string as several, joined by `+`.
    fn string(&mut self) -> Option<String> {
        let mut text = self.quoted()?;
        while self.take("+") {
            text += &self.quoted()?;
        }
        Some(text)
    }

    /// A string that is never closed runs to the end, as in a log line that was cut.
    fn quoted(&mut self) -> Option<String> {
        let mut chars = self.rest.trim_start().chars();
        let quote = chars.next().filter(|c| ['"', '\'', '`'].contains(c))?;
        let mut text = String::new();
        while let Some(c) = chars.next().filter(|&c| c != quote) {
            text.push(match c {
                '\\' => unescaped(chars.next().unwrap_or(c)),
                _ => c,
            });
        }
        self.rest = chars.as_str();
        Some(text)
    }
}

fn unescaped(c: char) -> char {
    match c {
        'n' => '\n',
        'r' | 't' => ' ',
        _ => c,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_language_gives_the_same_value() {
        let expected = json!({ "error": { "message": "it's\nover", "param": null, "loc": [429] } });
        for text in [
            r#"{"error":{"message":"it's\nover","param":null,"loc":[429]}} and more"#,
            r#"{'error': {'message': 'it\'s\nover', 'param': None, 'loc': [429]}}"#,
            "{\n error: Thing { message: `it's\\n` +\n 'over', param: undefined, loc: [ 429 ] }\n}",
        ] {
            assert_eq!(parse(text), Some(expected.clone()), "{text}");
        }
    }

    #[test]
    fn a_list_may_be_empty_or_end_with_a_comma() {
        assert_eq!(parse("[]"), Some(json!([])));
        assert_eq!(parse("[1, 2,]"), Some(json!([1, 2])));
    }

    #[test]
    fn a_value_may_nest_as_deep_as_the_limit_and_no_deeper() {
        let nested = |depth| format!("{}1{}", "[".repeat(depth), "]".repeat(depth));
        assert!(parse(&nested(32)).is_some());
        assert!(parse(&nested(33)).is_none());
    }

    #[test]
    fn a_cut_or_endless_value_is_none() {
        for text in ["{'a': 1", "[1, 2", "[,", "{a", &"[".repeat(99)] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
