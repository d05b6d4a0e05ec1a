//! Any body gets a report, and the same one however it is cut.
#![no_main]

mod play;

use policy_core::{Api, Task, Verdict};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [shape, size, body @ ..] = data else {
        return;
    };
    let api = Api::ALL[usize::from(shape & 3) % Api::ALL.len()].name();
    let [stream, tools, expect] = [2, 3, 4].map(|bit| shape & (1 << bit) != 0);
    let options = format!(
        r#""model":"m","api":"{api}","stream":{stream},"tools":{tools},"expectModel":{expect}"#
    );
    let status = [200, 200, 200, 400, 403, 404, 429, 503][usize::from(shape >> 5)];
    let report =
        |chunk_bytes| play::play(Task::Check, &options, status, &[body], chunk_bytes).report;

    let whole = report(usize::MAX);
    assert!(status == 200 || whole.verdict != Verdict::Ready);
    assert_eq!(whole, report(usize::from(*size) + 1));
});
