//! Text as people type and paste it.

use std::collections::BinaryHeap;

use super::error::{InputError, expected};

/// Without the spaces and the byte order mark that editors and shells leave around a value.
pub(crate) fn trimmed(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}')
}

/// What stands between a pair of quotes or angle brackets, if the text has them.
pub(crate) fn unquoted(text: &str) -> Option<&str> {
    let inner = text.strip_prefix(['"', '\'', '`', '“', '‘', '<'])?;
    inner.strip_suffix(['"', '\'', '`', '”', '’', '>'])
}

fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars()
        .filter(|c| !c.is_whitespace() && !"_-$".contains(*c))
        .map(|c| c.to_ascii_lowercase())
}

/// Whether two spellings are one name: `attemptTimeout`, `attempt_timeout` and `Attempt-Timeout` are.
pub(super) fn is_same_name(one: &str, other: &str) -> bool {
    one == other || letters(one).eq(letters(other))
}

/// Which of `names` the text spells.
pub(crate) fn position(names: &[&str], text: &str) -> Result<usize, InputError> {
    let found = names.iter().position(|name| is_same_name(name, text));
    found.ok_or_else(|| expected(format_args!("one of {}", names.join(", "))))
}

/// The names that `text` may be a slip for, the likeliest first.
pub(crate) fn nearest<'a>(text: &str, names: &[&'a str]) -> impl Iterator<Item = &'a str> {
    const LEAST_LIKENESS: usize = 50;
    let typed: String = letters(text).collect();
    // In per cent. A name that only lacks its owner or its tag is as good as one with a few slips.
    let likeness = |name: &str| {
        let name: String = letters(name).collect();
        let bonus = if name.contains(&typed) {
            LEAST_LIKENESS
        } else {
            0
        };
        let slips = strsim::levenshtein(&typed, &name);
        100 + bonus - 100 * slips / typed.len().max(name.len()).max(1)
    };
    let mut ranked: BinaryHeap<_> = names.iter().map(|name| (likeness(name), *name)).collect();
    std::iter::from_fn(move || ranked.pop())
        .take_while(|(likeness, _)| *likeness >= LEAST_LIKENESS)
        .map(|(_, name)| name)
}

/// Whether the text is made of words, as a variable's name is and a random key is not.
pub(crate) fn looks_like_variable(text: &str) -> bool {
    let is_word = |word: &str| {
        let numbers = word.split(|c: char| !c.is_ascii_digit());
        let mut numbers = numbers.filter(|digits| !digits.is_empty());
        let humps = word.as_bytes().windows(2);
        let humps =
            humps.filter(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
        word.len() < 16
            && word.bytes().all(|byte| byte.is_ascii_alphanumeric())
            && numbers.next().is_none_or(|digits| digits.len() <= 4)
            && numbers.next().is_none()
            && humps.count() <= 3
    };
    (1..=64).contains(&text.len()) && text.split('_').all(is_word)
}

/// The flag for a field: `--min-context` for `minContext`.
pub fn flag(field: &str) -> String {
    let mut flag = String::from("--");
    for letter in field.chars() {
        if letter.is_ascii_uppercase() {
            flag.push('-');
        }
        flag.push(letter.to_ascii_lowercase());
    }
    flag
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_do_not_look_like_variables() {
        for name in ["K", "MY_KEY_2", "K8S_TOKEN", "GPT4O_KEY", "openaiApiKey"] {
            assert!(looks_like_variable(name), "{name}");
        }
        let keys = [
            "",
            "sk-abc",
            "K9_B4E8D6A0",
            "hf_xQzLmNoPqRsTuV",
            "A123456",
            "AKIAIOSFODNNEXAMPLE",
        ];
        for key in keys {
            assert!(!looks_like_variable(key), "{key}");
        }
    }

    #[test]
    fn the_nearest_name_comes_first_and_a_far_one_not_at_all() {
        let names = [
            "llama3.2:3b",
            "qwen3:14b",
            "qwen3:8b",
            "meta/llama-4-scout-17b",
        ];
        assert_eq!(
            Vec::from_iter(nearest("Qwen3-8b", &names)),
            ["qwen3:8b", "qwen3:14b"]
        );
        assert_eq!(
            Vec::from_iter(nearest("scout", &names)),
            ["meta/llama-4-scout-17b"]
        );
    }
}
