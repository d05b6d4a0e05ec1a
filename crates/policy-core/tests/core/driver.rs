//! Drives a machine as a transport would.

use policy_core::*;

/// What an endpoint does with one request. It may stop, or go silent, at any step.
#[derive(Clone, Debug)]
pub struct Exchange {
    pub pause_ms: u64,
    pub head: Option<Head>,
    pub chunks: Vec<Vec<u8>>,
    /// A clean end if `None`; `Fault::Timeout` is silence.
    pub fault: Option<Fault>,
}

/// A whole reply, with no pause.
pub fn reply(status: u16, body: impl ToString) -> Exchange {
    Exchange {
        pause_ms: 0,
        head: Some(Head {
            status,
            ..Head::default()
        }),
        chunks: vec![body.to_string().into()],
        fault: None,
    }
}

/// All that happened in a run.
pub struct Run {
    pub report: Report,
    /// Every attempt, unfolded.
    pub attempts: Vec<Attempt>,
    pub requests: Vec<Request>,
}

/// Plays `script` round and round.
pub fn drive(target: &Target, seed: u32, script: &[Exchange]) -> Run {
    let mut script = script.iter().cycle();
    drive_against(target, seed, |_| script.next().unwrap().clone())
}

/// Runs to the end, with `server` to answer each request.
pub fn drive_against(
    target: &Target,
    seed: u32,
    mut server: impl FnMut(&Request) -> Exchange,
) -> Run {
    let mut machine = Machine::new(target, seed);
    let (mut attempts, mut requests) = (Vec::new(), Vec::new());
    let mut now = 0;
    for _ in 0..5_000_000 {
        let step = machine.poll(now);
        attempts.extend(machine.take_progress().map(|progress| progress.attempt));
        match step {
            Step::Finished { report } => {
                return Run {
                    report: report.into_report().unwrap(),
                    attempts,
                    requests,
                };
            }
            Step::Sleep { until_ms } | Step::Read { until_ms } => now = until_ms,
            Step::Send { request, .. } => {
                now = server(&request).play(&mut machine, now);
                requests.push(request);
            }
        }
    }
    panic!("the run does not end");
}

impl Exchange {
    /// Gives the time at which the server is done, or the machine has stopped listening.
    pub fn play(&self, machine: &mut Machine, mut now: u64) -> u64 {
        if let Some(head) = &self.head
            && self.pause(machine, &mut now)
        {
            machine.handle_head(now, head.clone());
            for chunk in &self.chunks {
                if self.pause(machine, &mut now) {
                    machine.handle_body(now, chunk);
                }
            }
        }
        if self.pause(machine, &mut now) {
            match self.fault {
                Some(Fault::Timeout) => {}
                Some(fault) => machine.handle_fault(now, fault.into()),
                None => machine.handle_end(now),
            }
        }
        now
    }

    /// Lets the pause pass, and says whether the request outlasts it.
    fn pause(&self, machine: &Machine, now: &mut u64) -> bool {
        let Some(until) = machine.read_until() else {
            return false;
        };
        *now = until.min(*now + self.pause_ms);
        *now < until
    }
}
