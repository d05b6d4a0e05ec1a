//! The text that a user would see: what is left without `<think>` blocks.

const TAGS: [&str; 4] = ["think>", "thinking>", "reasoning>", "thought>"];

pub(super) struct Visible {
    /// Without any blank character.
    pub text: String,
    pub had_reasoning: bool,
}

impl Visible {
    pub fn of(text: &str) -> Self {
        let mut visible = Self {
            text: String::new(),
            had_reasoning: false,
        };
        let mut thinking = false;
        for (index, piece) in text.split('<').enumerate() {
            let closes = piece.starts_with('/');
            let shown = match after_tag(piece.trim_start_matches('/')).filter(|_| index > 0) {
                Some(rest) => {
                    // A template may have opened the block inside the prompt; then all so far was reasoning.
                    if closes && !thinking {
                        visible.text.clear();
                    }
                    thinking = !closes;
                    visible.had_reasoning = true;
                    rest
                }
                None => {
                    if index > 0 && !thinking {
                        visible.text.push('<');
                    }
                    piece
                }
            };
            if !thinking {
                visible.text.extend(shown.chars().filter(|c| !is_blank(*c)));
            }
        }
        visible
    }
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
        assert_eq!(visible("think> 1<2"), "think>1<2");
    }
}
