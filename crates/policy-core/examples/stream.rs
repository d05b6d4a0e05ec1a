//! Times the judging of a chat stream: `stream MIB CHUNK_BYTES` prints the milliseconds.

use std::time::Instant;

use policy_core::{Audience, Env, Head, Host, Machine, Target, Task, read_json};

const EVENT: &str = "data: {\"id\":\"c1\",\"object\":\"chat.completion.chunk\",\"model\":\"m\",\"choices\":[{\"index\":0,\"delta\":{\"content\":\"word \"}}]}\n\n";
const DONE: &str = "data: [DONE]\n\n";

fn main() {
    let number = |index| {
        std::env::args()
            .nth(index)
            .and_then(|text| text.parse::<usize>().ok())
            .expect("MIB CHUNK_BYTES")
    };
    let (events, chunk) = (((number(1) << 20) - DONE.len()) / EVENT.len(), number(2));
    let spec = read_json(r#"{"url":"localhost","model":"m","stream":true}"#)
        .expect("the options are valid");
    let host = Host::new(Env::new(), Audience::Cli);
    let target = Target::resolve(Task::Check, &spec, &host).expect("the target is valid");
    let mut machine = Machine::new(&target, 0);
    machine.poll(0);
    machine.handle_head(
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
        .for_each(|bytes| machine.handle_body(0, bytes));
    assert_eq!(machine.outcome(0).exit_code(), 0);
    println!("{}", began.elapsed().as_secs_f64() * 1000.0);
}
