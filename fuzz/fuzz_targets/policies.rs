//! Any text is refused or gives a budget that adds up, and that the policy's own JSON gives again.
#![no_main]

use policy_core::{FromJson, InputError, PolicySpec, parse_json, to_json};

fn read(text: &str) -> Result<PolicySpec, InputError> {
    PolicySpec::from_json(&parse_json(text)?)
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok((spec, policy)) =
        read(text).and_then(|spec| spec.resolve().map(|policy| (spec, policy)))
    else {
        return;
    };
    let budget = policy.budget();
    assert_eq!(
        budget
            .attempts_ms
            .iter()
            .chain(&budget.delays_ms)
            .sum::<u64>()
            + budget.spare_ms,
        budget.deadline_ms
    );
    assert!(budget.parent_timeout_ms <= i32::MAX as u64);
    assert_eq!(
        read(&to_json(&spec)).and_then(|spec| spec.resolve()),
        Ok(policy)
    );
});
