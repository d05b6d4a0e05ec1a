//! Whatever a first turn holds, the second request is JSON of a size that is in proportion to it.
#![no_main]

mod play;

use policy_core::{Api, Defect, Task, to_json};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [shape, body @ ..] = data else { return };
    let api = Api::ALL[usize::from(*shape) % Api::ALL.len()].name();
    let tolerated = to_json(&Defect::ALL);
    let options =
        format!(r#""model":"m","api":"{api}","agent":true,"minContext":0,"tolerate":{tolerated}"#);
    let played = play::play(Task::Check, &options, 200, &[body, body], usize::MAX);

    assert!(played.requests.len() <= 2);
    for sent in played.requests.iter().flat_map(|request| &request.body) {
        assert!(sent.len() < 4096 + 64 * body.len());
        assert!(sent.starts_with('{'));
    }
});
