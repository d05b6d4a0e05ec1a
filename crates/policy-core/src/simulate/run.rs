//! A driver with no sockets: it plays scripted replies to the machine, and jumps its clock.

use serde_json::json;

use super::scenario::{Reply, Scenario};
use crate::{
    diagnose::{Audience, Failure, Fault},
    dialect::Turn,
    http::Head,
    input::{InputError, ensure},
    machine::{Machine, Step},
    policy::{Jitter, Policy},
    reply::{Reading, Response},
    report::{Attempt, Outcome},
};

/// Bounds on the work of one simulation, whatever its policy allows.
const MAX_REQUESTS: u64 = 200_000;
const MAX_BYTES: usize = 256 << 20;

/// A checked [`Reply`], ready to be played many times. The default one is a healthy endpoint's.
#[derive(Default)]
pub(super) struct Playback {
    head: Option<Head>,
    body: String,
    failure: Option<Failure>,
    takes_ms: u64,
}

impl Playback {
    pub fn new(reply: &Reply) -> Result<Self, InputError> {
        reply.validate()?;
        let tunnel = reply.tunnel == Some(true);
        let headers = Vec::from_iter(reply.headers.clone().unwrap_or_default());
        let fault = reply
            .fault
            .or_else(|| Fault::of_curl_exit(reply.curl_exit?.into()));
        Ok(Self {
            head: reply.status.map(|status| Head {
                status,
                headers,
                tunnel,
                unix_ms: 0,
            }),
            body: reply.body.clone().unwrap_or_default().0,
            failure: fault.map(if tunnel {
                Failure::at_proxy
            } else {
                Failure::from
            }),
            takes_ms: reply.takes_ms.unwrap_or(0).into(),
        })
    }

    fn bytes(&self) -> usize {
        let headers = self.head.iter().flat_map(|head| &head.headers);
        self.body.len()
            + headers
                .map(|(name, value)| name.len() + value.len())
                .sum::<usize>()
    }
}

#[derive(Clone)]
pub(super) struct Simulator {
    machine: Machine,
    pub now: u64,
    pub requests: u64,
    bytes: usize,
    /// The last attempt that has ended.
    pub last_attempt: Option<Attempt>,
}

impl Simulator {
    pub fn new(
        policy: &Policy,
        scenario: &Scenario,
        audience: Audience,
    ) -> Result<Self, InputError> {
        Ok(Self {
            machine: Machine::new(
                &scenario.target(policy, audience)?,
                scenario.seed.unwrap_or(0),
            ),
            now: 0,
            requests: 0,
            bytes: 0,
            last_attempt: None,
        })
    }

    pub fn with_jitter(self, jitter: Jitter) -> Self {
        Self {
            machine: self.machine.with_jitter(jitter),
            ..self
        }
    }

    /// Answers each request with `playback`, until the run ends or `lasts` says no.
    pub fn play_while(
        &mut self,
        playback: &Playback,
        lasts: &dyn Fn(&Self) -> bool,
    ) -> Result<(), InputError> {
        let mut has_played = false;
        while lasts(self) {
            let repeated = has_played.then(|| self.machine.repeat_attempt(self.now));
            match repeated.flatten() {
                Some(end) => self.now = end,
                None => match self.machine.poll(self.now) {
                    Step::Finished { .. } => break,
                    Step::Sleep { until_ms } | Step::Read { until_ms } => {
                        self.now = until_ms;
                        continue;
                    }
                    Step::Send { request, until_ms } => {
                        self.bytes += request.body.map_or(0, |body| body.len());
                        self.exchange(playback, until_ms);
                    }
                },
            }
            has_played = true;
            self.requests += 1;
            self.bytes += playback.bytes();
            let is_modest = self.requests <= MAX_REQUESTS && self.bytes <= MAX_BYTES;
            ensure(
                is_modest,
                "policy",
                "the run passes 200000 requests or 256 MiB; raise the delay",
            )?;
            if let Some(progress) = self.machine.take_progress() {
                self.last_attempt = Some(progress.attempt);
                self.now += progress.attempt.wait_ms;
            }
        }
        Ok(())
    }

    /// Lets the endpoint answer from here on.
    pub fn heal(mut self) -> Result<Outcome, InputError> {
        self.play_while(&Playback::default(), &|_| true)?;
        Ok(self.outcome())
    }

    pub fn outcome(&self) -> Outcome {
        self.machine.outcome(self.now)
    }

    /// Plays one request to its judgement.
    fn exchange(&mut self, playback: &Playback, until_ms: u64) {
        self.now = until_ms.min(self.now + playback.takes_ms);
        if self.now < until_ms {
            self.respond(playback);
        }
        if let Some(until_ms) = self.machine.read_until() {
            self.now = until_ms;
            let timeout = playback
                .failure
                .filter(|failure| failure.fault == Fault::Timeout);
            self.machine
                .handle_fault(self.now, timeout.unwrap_or(Fault::Timeout.into()));
        }
    }

    fn respond(&mut self, playback: &Playback) {
        let (machine, now) = (&mut self.machine, self.now);
        if let Some(head) = &playback.head {
            machine.handle_head(now, head.clone());
            machine.handle_body(now, playback.body.as_bytes());
        }
        match (playback.failure, &playback.head) {
            // A timeout is silence, until the machine's own time is up.
            (
                Some(Failure {
                    fault: Fault::Timeout,
                    ..
                }),
                _,
            ) => {}
            (Some(failure), _) => machine.handle_fault(now, failure),
            (None, Some(_)) => machine.handle_end(now),
            (None, None) => {
                let response = machine.reading().map_or_default(healthy);
                machine.handle_response(now, response);
            }
        }
    }
}

/// What a healthy endpoint's response is judged to be, whatever was asked.
fn healthy(reading: &Reading) -> Response {
    let mut response = Response {
        head: Some(Head {
            status: 200,
            ..Head::default()
        }),
        ..Response::default()
    };
    match reading {
        Reading::Turn(_) => {
            response.turn = Some(Turn {
                input_tokens: Some(u64::MAX),
                ..Turn::default()
            })
        }
        Reading::Json => response.json = json!({ "data": [{ "id": super::scenario::MODEL }] }),
        Reading::Status => {}
    }
    response
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{input::read_json, policy::PolicySpec};

    #[test]
    fn repeated_attempts_give_the_report_of_attempts_played_in_full() {
        let policies = [
            r#"{"preset":"wait","deadline":"20s"}"#,
            r#"{"preset":"wait","attemptTimeout":"1s","deadline":"50s"}"#,
            r#"{"attempts":40,"attemptTimeout":"1s","delay":"70ms","deadline":"30s"}"#,
            r#"{"attempts":15,"alsoRetry":["token_field_rejected"]}"#,
        ];
        let replies = [
            r#"{"fault":"refused"}"#,
            r#"{"fault":"timeout"}"#,
            r#"{"fault":"connect_timeout","takesMs":700}"#,
            r#"{"status":503,"takesMs":3000}"#,
            r#"{"status":429,"headers":{"retry-after":"1"},"body":"Slow down"}"#,
            r#"{"status":500,"body":"tools param requires --jinja flag"}"#,
            r#"{"status":400,"body":{"error":{"code":"unsupported_parameter","param":"max_tokens"}}}"#,
        ];
        for text in policies {
            let policy = read_json::<PolicySpec>(text).unwrap().resolve().unwrap();
            for reply in replies {
                let playback = Playback::new(&read_json(reply).unwrap()).unwrap();
                let mut repeating =
                    Simulator::new(&policy, &Scenario::default(), Audience::Cli).unwrap();
                let mut in_full = repeating.clone();
                repeating.play_while(&playback, &|_| true).unwrap();
                // The first request of each call is never a repeat.
                for made in 0..=repeating.requests {
                    in_full
                        .play_while(&playback, &|run| run.requests == made)
                        .unwrap();
                }
                assert_eq!(repeating.outcome(), in_full.outcome(), "{text} on {reply}");
            }
        }
    }
}
