//! Any body gets a report, and the same one however it is cut.
#![no_main]

use policy_core::{Api, Env, Head, Probe, Target, TargetSpec, Verdict};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [shape, size, body @ ..] = data else {
        return;
    };
    let flag = |bit: u8| Some(shape & (1 << bit) != 0);
    let spec = TargetSpec {
        url: Some("localhost".into()),
        model: Some("m".into()),
        api: Some(Api::ALL[usize::from(shape & 3) % 3]),
        stream: flag(2),
        tools: flag(3),
        expect_model: flag(4),
        ..TargetSpec::default()
    };
    let target = Target::resolve(&spec, &Env::default()).unwrap();
    let status = [200, 200, 200, 400, 403, 404, 429, 503][usize::from(shape >> 5)];
    let report = |size: usize| {
        let mut probe = Probe::new(&target, 0);
        probe.poll(0);
        probe.handle_head(
            0,
            Head {
                status,
                ..Head::default()
            },
        );
        body.chunks(size)
            .for_each(|chunk| probe.handle_body(0, chunk));
        probe.handle_end(0);
        probe.report(0)
    };
    let whole = report(usize::MAX);
    assert!(status == 200 || whole.verdict != Verdict::Ready);
    assert_eq!(whole, report(usize::from(*size) + 1));
});
