//! The text that a user would see: what is left without `<think>` blocks.

const TAGS: [&str; 4] = ["think>", "thinking>", "reasoning>", "thought>"];

#[derive(Default)]
pub(super) struct Visible {
    /// Without any blank character.
    pub text: String,
    /// The reasoning and the blanks.
    pub unseen: String,
    pub had_reasoning: bool,
}

impl Visible {
    pub fn of(text: &str) -> Self {
        let mut visible = Self::default();
        let mut is_thinking = false;
        let mut pieces = text.split('<');
        visible.add(pieces.next().unwrap_or_default(), is_thinking);
        for piece in pieces {
            let Some(rest) = after_tag(piece.trim_start_matches('/')) else {
                visible.add("<", is_thinking);
                visible.add(piece, is_thinking);
                continue;
            };
            let closes = piece.starts_with('/');
            // A template may have opened the block inside the prompt; then all so far was reasoning.
            if closes && !is_thinking {
                visible.unseen.extend(visible.text.drain(..));
            }
            is_thinking = !closes;
            visible.had_reasoning = true;
            visible.add(rest, is_thinking);
        }
        if is_cut_tag(&visible.text) {
            visible.text.clear();
        }
        visible
    }

    fn add(&mut self, text: &str, is_thinking: bool) {
        for c in text.chars() {
            let is_unseen = is_thinking || is_blank(c);
            let kept = if is_unseen {
                &mut self.unseen
            } else {
                &mut self.text
            };
            kept.push(c);
        }
    }
}

/// The cap may fall inside a tag, whose start is then no answer.
fn is_cut_tag(text: &str) -> bool {
    let start = text
        .strip_prefix('<')
        .map(|rest| rest.trim_start_matches('/').to_ascii_lowercase());
    start.is_some_and(|start| TAGS.iter().any(|tag| tag.starts_with(&start)))
}

fn after_tag(piece: &str) -> Option<&str> {
    TAGS.iter().find_map(|tag| {
        let (start, rest) = piece.split_at_checked(tag.len())?;
        start.eq_ignore_ascii_case(tag).then_some(rest)
    })
}

fn is_blank(c: char) -> bool {
    c.is_whitespace()
        || c.is_control()
        || matches!(c, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reasoning_is_not_visible_however_its_tags_stand() {
        let visible = |text| Visible::of(text).text;
        assert_eq!(visible("<think>a < b</think> PO NG"), "PONG");
        assert_eq!(visible("so</THINKING>PONG"), "PONG");
        assert_eq!(visible("<think>never closed"), "");
        assert_eq!(visible("<thi"), "");
        assert_eq!(visible("think> 1<2"), "think>1<2");
    }
}
