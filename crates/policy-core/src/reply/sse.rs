//! Server-sent events, from bytes to blocks of fields.
//!
//! A conforming decoder hides just what must be seen here: blocks with no data and bare carriage returns,
//! which break clients, and the field `error`, in which some llama.cpp builds report a failure.

use super::MAX_DOCUMENT_BYTES;

/// The lines up to a blank one.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Block {
    /// The event's name, or empty.
    pub name: String,
    pub data: Option<String>,
    /// Whether it has `retry` or `id`.
    pub has_setting: bool,
}

#[derive(Debug, PartialEq)]
pub(super) struct TooLarge;

#[derive(Clone, Default)]
pub(super) struct Decoder {
    /// Whether any line ended in a carriage return alone.
    pub has_bare_return: bool,
    /// The start of a line whose end has not come.
    line: Vec<u8>,
    block: Block,
    is_after_return: bool,
}

impl Decoder {
    /// Takes bytes up to the end of the next block that holds any field.
    pub fn next(&mut self, bytes: &mut &[u8]) -> Option<Result<Block, TooLarge>> {
        loop {
            let first = *bytes.first()?;
            if std::mem::take(&mut self.is_after_return) {
                if first == b'\n' {
                    *bytes = &bytes[1..];
                    continue;
                }
                self.has_bare_return = true;
            }
            if *self.line.first().unwrap_or(&first) == b':' {
                self.skip_comment(bytes);
                if bytes.is_empty() {
                    return None;
                }
            }
            let held = self.line.len() + self.block.data.as_ref().map_or(0, String::len);
            let room = (MAX_DOCUMENT_BYTES + 1).saturating_sub(held);
            let allowed = &bytes[..bytes.len().min(room)];
            let Some(end) = memchr::memchr2(b'\n', b'\r', allowed) else {
                self.line.extend_from_slice(allowed);
                *bytes = &bytes[allowed.len()..];
                return (allowed.len() == room).then_some(Err(TooLarge));
            };
            self.line.extend_from_slice(&allowed[..end]);
            self.is_after_return = allowed[end] == b'\r';
            *bytes = &bytes[end + 1..];
            if !self.line.is_empty() {
                self.read_line();
            } else if let Some(block) = self.take_block() {
                return Some(Ok(block));
            }
        }
    }

    /// The last block, if the stream ended before its blank line.
    pub fn finish(&mut self) -> Option<Block> {
        self.read_line();
        self.take_block()
    }

    /// Keeps only a comment's colon, so that it may be of any length.
    fn skip_comment(&mut self, bytes: &mut &[u8]) {
        let end = memchr::memchr2(b'\n', b'\r', bytes).unwrap_or(bytes.len());
        *bytes = &bytes[end..];
        self.line.resize(1, b':');
    }

    fn take_block(&mut self) -> Option<Block> {
        Some(std::mem::take(&mut self.block)).filter(|block| *block != Block::default())
    }

    fn read_line(&mut self) {
        let line = String::from_utf8_lossy(&self.line);
        let (field, value) = line.split_once(':').unwrap_or((&line, ""));
        let value = value.trim_prefix(' ');
        match field {
            "data" => self.block.add_data(value),
            "event" => value.trim().clone_into(&mut self.block.name),
            "error" => {
                "error".clone_into(&mut self.block.name);
                self.block.add_data(value);
            }
            "id" | "retry" => self.block.has_setting = true,
            _ => {}
        }
        self.line.clear();
    }
}

impl Block {
    fn add_data(&mut self, line: &str) {
        match &mut self.data {
            Some(data) => data.extend(["\n", line]),
            None => self.data = Some(line.to_owned()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decode(text: &str, chunk_size: usize) -> Vec<Result<Block, TooLarge>> {
        let mut decoder = Decoder::default();
        let mut blocks = Vec::new();
        for mut chunk in text.as_bytes().chunks(chunk_size) {
            while let Some(block) = decoder.next(&mut chunk) {
                let is_last = block.is_err();
                blocks.push(block);
                if is_last {
                    return blocks;
                }
            }
        }
        blocks.extend(decoder.finish().map(Ok));
        blocks
    }

    #[test]
    fn blocks_do_not_depend_on_line_ends_or_chunks() {
        let block = |name: &str, data: Option<&str>, has_setting| {
            Ok(Block {
                name: name.to_owned(),
                data: data.map(str::to_owned),
                has_setting,
            })
        };
        let text = ": hi\n\nevent:a\ndata: é\ndata:  2\nother\n\n\nretry: 1\n\nerror: no\n\ndata";
        let expected = [
            block("a", Some("é\n 2"), false),
            block("", None, true),
            block("error", Some("no"), false),
            block("", Some(""), false),
        ];
        for line_end in ["\n", "\r\n", "\r"] {
            for chunk_size in [1, 2, 3, 100] {
                assert_eq!(decode(&text.replace('\n', line_end), chunk_size), expected);
            }
        }
    }

    #[test]
    fn a_line_may_be_as_long_as_a_document() {
        let line = format!(
            "data: {}\n\n",
            "x".repeat(MAX_DOCUMENT_BYTES - "data: ".len())
        );
        assert!(decode(&line, 4096)[0].is_ok());
    }

    #[test]
    fn a_block_is_bounded_however_many_lines_it_has() {
        for line in ["data: x", "data: x\n", "data:\n"] {
            assert_eq!(
                decode(&line.repeat(MAX_DOCUMENT_BYTES + 2), 4096),
                [Err(TooLarge)]
            );
        }
    }
}
