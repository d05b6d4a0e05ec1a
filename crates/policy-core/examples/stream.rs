//! Times the judging of a chat stream: `stream MIB CHUNK_BYTES` prints the milliseconds.

use std::time::Instant;

use policy_core::{Env, Head, Probe, Target, TargetSpec, Verdict};

const EVENT: &str = "data: {\"id\":\"c1\",\"model\":\"m\",\"choices\":[{\"index\":0,\"delta\":{\"content\":\"word \"}}]}\n\n";
const DONE: &str = "data: [DONE]\n\n";

fn main() {
    let number = |index| {
        std::env::args()
            .nth(index)
            .and_then(|text| text.parse::<usize>().ok())
            .expect("MIB CHUNK_BYTES")
    };
    let (events, chunk) = (((number(1) << 20) - DONE.len()) / EVENT.len(), number(2));
    let spec = TargetSpec {
        url: Some("localhost".into()),
        model: Some("m".into()),
        stream: Some(true),
        ..TargetSpec::default()
    };
    let mut probe = Probe::new(
        &Target::resolve(&spec, &Env::default()).expect("the target is valid"),
        0,
    );
    probe.poll(0);
    probe.handle_head(
        0,
        Head {
            status: 200,
            ..Head::default()
        },
    );

    // The stream is made a block at a time, so that the process's memory is the judge's.
    let block = EVENT.repeat(1000);
    let began = Instant::now();
    let blocks = std::iter::repeat_n(block.as_str(), events / 1000)
        .chain([&block[..events % 1000 * EVENT.len()], DONE]);
    blocks
        .flat_map(|block| block.as_bytes().chunks(chunk))
        .for_each(|bytes| probe.handle_body(0, bytes));
    assert_eq!(probe.report(0).verdict, Verdict::Ready);
    println!("{}", began.elapsed().as_secs_f64() * 1000.0);
}
