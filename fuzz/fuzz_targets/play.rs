//! Playing bodies to a machine, for the targets that read replies.

use policy_core::{
    Audience, Env, Head, Host, Machine, Report, Request, Step, Target, Task, read_json,
};

#[allow(dead_code, reason = "not every target looks at both fields")]
pub struct Played {
    pub report: Report,
    pub requests: Vec<Request>,
}

/// Answers each request of one attempt with the next body, in chunks of `chunk_bytes`.
pub fn play(
    task: Task,
    options: &str,
    status: u16,
    bodies: &[&[u8]],
    chunk_bytes: usize,
) -> Played {
    let spec = read_json(&format!(
        r#"{{"url":"localhost","policy":{{"attempts":1}},{options}}}"#
    ))
    .unwrap();
    let target = Target::resolve(task, &spec, &Host::new(Env::new(), Audience::Cli)).unwrap();
    let mut machine = Machine::new(&target, 0);
    let mut requests = Vec::new();
    while let Step::Send { request, .. } = machine.poll(0) {
        let body = bodies.get(requests.len()).copied().unwrap_or_default();
        requests.push(request);
        machine.handle_head(
            0,
            Head {
                status,
                ..Head::default()
            },
        );
        body.chunks(chunk_bytes)
            .for_each(|chunk| machine.handle_body(0, chunk));
        machine.handle_end(0);
    }
    Played {
        report: machine.outcome(0).into_report().unwrap(),
        requests,
    }
}
