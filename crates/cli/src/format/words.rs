//! Names, counts and times, as people read them.

use std::time::Duration;

use policy_core::{format_ms, steers_terminal};

/// A name with nothing in it that a terminal would obey, or that XML cannot hold.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        let is_outside_xml = matches!(character, '\u{fffe}' | '\u{ffff}');
        if steers_terminal(character) || is_outside_xml {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// Each item with a line break after it.
pub fn lines(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut text = String::new();
    for item in items {
        text.extend([item.as_ref(), "\n"]);
    }
    text
}

/// `1 attempt` or `3 attempts`.
pub fn count(number: u64, noun: &str) -> String {
    let plural = if number == 1 { "" } else { "s" };
    format!("{number} {noun}{plural}")
}

/// `a, b and 7 more`.
pub fn some_of(items: impl ExactSizeIterator<Item = String>, shown: usize) -> String {
    let more = items.len().saturating_sub(shown);
    let list = items.take(shown).collect::<Vec<_>>().join(", ");
    match more {
        0 => list,
        _ => format!("{list} and {more} more"),
    }
}

/// A time that was measured, and so is never quite nothing.
pub fn time(ms: u64) -> String {
    match ms {
        0 => "<1 ms".to_owned(),
        1..120_000 => format_ms(ms),
        _ => countdown(Duration::from_millis(ms)),
    }
}

/// Whole seconds, rounded up, in the two largest units.
pub fn countdown(time: Duration) -> String {
    let seconds = time.as_millis().div_ceil(1000).max(1);
    match seconds {
        0..60 => format!("{seconds} s"),
        60..3600 => in_two_units(seconds, "min", "s"),
        _ => in_two_units(seconds / 60, "h", "min"),
    }
}

fn in_two_units(sixtieths: u128, large: &str, small: &str) -> String {
    let whole = sixtieths / 60;
    match sixtieths % 60 {
        0 => format!("{whole} {large}"),
        rest => format!("{whole} {large} {rest} {small}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_never_zero_and_a_long_one_has_minutes() {
        let times = [0, 7, 1250, 120_000, 272_001, 3_900_000].map(time);
        let expected = [
            "<1 ms",
            "7 ms",
            "1.25 s",
            "2 min",
            "4 min 33 s",
            "1 h 5 min",
        ];
        assert_eq!(times, expected);
    }

    #[test]
    fn a_name_keeps_its_letters_and_loses_its_power() {
        assert_eq!(printable("модель 🦀"), "модель 🦀");
        assert_eq!(printable("a\x1b[2J\n\u{202e}"), r"a\u{1b}[2J\n\u{202e}");
    }
}
