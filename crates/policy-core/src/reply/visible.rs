//! The text that a user would see: what is left without `<think>` blocks, read piece by piece.

const TAGS: [&str; 4] = ["think>", "thinking>", "reasoning>", "thought>"];
/// Enough to tell PONG from a longer answer.
const KEPT_BYTES: usize = 8;

#[derive(Clone, Default)]
pub(super) struct Visible {
    /// The start of the visible text, without blanks.
    kept: String,
    /// Text that may yet turn out to be a tag.
    pending: String,
    thinking: bool,
    pub(super) saw_tag: bool,
}

impl Visible {
    pub(super) fn push(&mut self, text: &str) {
        for c in text.chars() {
            if c == '<' {
                self.release();
                self.pending.push(c);
            } else if self.pending.is_empty() {
                self.keep(c);
            } else {
                self.pending.push(c.to_ascii_lowercase());
                self.match_tag();
            }
        }
    }

    fn match_tag(&mut self) {
        let name = &self.pending[1..];
        let (closing, name) = name
            .strip_prefix('/')
            .map_or((false, name), |name| (true, name));
        if TAGS.contains(&name) {
            // A template may have opened the block inside the prompt; then all so far was reasoning.
            if closing && !self.thinking {
                self.kept.clear();
            }
            (self.thinking, self.saw_tag) = (!closing, true);
            self.pending.clear();
        } else if !TAGS.iter().any(|tag| tag.starts_with(name)) {
            self.release();
        }
    }

    fn release(&mut self) {
        std::mem::take(&mut self.pending)
            .chars()
            .for_each(|c| self.keep(c));
    }

    fn keep(&mut self, c: char) {
        let blank = c.is_whitespace()
            || c.is_control()
            || matches!(c, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}');
        if !self.thinking && self.kept.len() < KEPT_BYTES && !blank {
            self.kept.push(c);
        }
    }

    pub(super) fn is_blank(&self) -> bool {
        self.kept.is_empty()
    }

    pub(super) fn is_pong(&self) -> bool {
        self.kept == "PONG" && self.pending.is_empty()
    }
}
