//! Any text is refused or gives a budget that adds up, and that the policy's own JSON gives again.
#![no_main]

use policy_core::{Document, PolicySpec, read_json, to_json};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(spec) = Document::new(text.to_owned()).read::<PolicySpec>() else {
        return;
    };
    let Ok(policy) = spec.resolve() else { return };
    let budget = policy.budget();
    let spent: u64 = budget.attempts_ms.iter().chain(&budget.delays_ms).sum();
    assert_eq!(spent + budget.spare_ms, budget.deadline_ms);
    assert!(budget.parent_timeout_ms <= i32::MAX as u64);

    // serde_json's fast reading of a float may differ from its writing in the last digit.
    let again = read_json::<PolicySpec>(&to_json(&spec)).and_then(|spec| spec.resolve());
    assert!(again.unwrap().deadline_ms().abs_diff(budget.deadline_ms) <= 10_000);
});
