//! Whether a reply names the model that was asked for.

/// The requested name, alone or with a date or tag after it; `gpt-4o-mini` is not `gpt-4o`.
pub(super) fn is_same_model(asked: &str, named: &str) -> bool {
    let Some((name, suffix)) = named.split_at_checked(asked.len()) else {
        return false;
    };
    let is_date = |date: &str| {
        let groups: Vec<usize> = date.split('-').map(str::len).collect();
        date.bytes()
            .all(|byte| byte.is_ascii_digit() || byte == b'-')
            && matches!(groups[..], [3 | 4 | 6 | 8] | [4, 2, 2] | [2, 2 | 4])
    };
    let suffix_fits = match suffix.split_at_checked(1) {
        Some((":" | "@", tag)) => !tag.is_empty(),
        Some(("-", date)) => date == "latest" || is_date(date),
        _ => suffix.is_empty(),
    };
    name.eq_ignore_ascii_case(asked) && suffix_fits
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_or_tag_is_the_same_model_and_a_variant_is_not() {
        for named in ["GPT-4o", "gpt-4o-2024-08-06", "gpt-4o:latest", "gpt-4o@001"] {
            assert!(is_same_model("gpt-4o", named), "{named}");
        }
        for named in ["gpt-4o-mini", "gpt-4", "gpt-4o:", "gpt-4o-2", ""] {
            assert!(!is_same_model("gpt-4o", named), "{named}");
        }
    }
}
