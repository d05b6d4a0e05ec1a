//! Output that ran to the cap and is no language: a broken model, or a template that does not fit it.

use super::visible::Visible;
use crate::{diagnose::Detail, dialect::Turn};

/// What shows in the output when a chat template or its stop tokens do not fit the model.
const TEMPLATE_TOKENS: &[&str] = &[
    "<|",
    "<｜",
    "[INST]",
    "[/INST]",
    "<<SYS>>",
    "<s>",
    "</s>",
    "<start_of_turn>",
    "<end_of_turn>",
    "<bos>",
    "<eos>",
    "<unk>",
    "<pad>",
    "[PAD",
    "<unused",
];

/// Fewer signs than this may be how a good answer starts, such as `**` or a blank line.
const LONG_RUN: usize = 16;

/// What is wrong with output that ran to the cap, if it is garbage.
pub(super) fn garbling(turn: &Turn, visible: &Visible) -> Option<Detail> {
    if TEMPLATE_TOKENS
        .iter()
        .any(|token| visible.text.contains(token))
    {
        return Some(Detail::TemplateTokens);
    }
    let has_no_word = |text: &str| !text.contains(char::is_alphanumeric);
    let is_long_run = |text: &str| has_no_word(text) && text.chars().count() >= LONG_RUN;
    let is_garbage = if visible.text.is_empty() {
        let unseen = [turn.reasoning.as_str(), visible.unseen.as_str()];
        is_long_run(&unseen.concat())
    } else if turn.reasoned || visible.had_reasoning {
        is_long_run(&visible.text)
    } else {
        has_no_word(&visible.text)
    };
    (is_garbage && turn.calls.is_empty()).then_some(Detail::Garbage)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn garbling_of(reasoning: &str, text: &str) -> Option<Detail> {
        let turn = Turn {
            text: text.to_owned(),
            reasoned: !reasoning.is_empty(),
            reasoning: reasoning.to_owned(),
            ..Turn::default()
        };
        garbling(&turn, &Visible::of(text))
    }

    #[test]
    fn signs_or_blanks_up_to_the_cap_are_garbage_wherever_they_come() {
        let run = "!".repeat(LONG_RUN);
        let in_tags = format!("<think>{run}");
        let blanks = "\n".repeat(LONG_RUN);
        for (reasoning, text) in [
            ("", "!?"),
            (&run, ""),
            ("Hm.", &run),
            ("", &in_tags),
            ("", &blanks),
        ] {
            assert_eq!(
                garbling_of(reasoning, text),
                Some(Detail::Garbage),
                "{text}"
            );
        }
    }

    #[test]
    fn an_answer_that_the_cap_cut_short_is_not() {
        for (reasoning, text) in [
            ("Hm.", "**"),
            ("Hm.", ""),
            ("", "\n\n"),
            ("", "<think>Hm."),
            ("", "乒"),
        ] {
            assert_eq!(garbling_of(reasoning, text), None, "{text}");
        }
    }
}
