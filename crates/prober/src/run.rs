//! The loop that drives one probe.

use std::{
    hash::{BuildHasher, RandomState},
    time::Duration,
};

use policy_core::{Failure, Machine, Notice, Outcome, Progress, Request, Step, Target};
use tokio::time::{Instant, sleep_until};

use crate::{authorities::Authorities, exchange};

/// What a caller may watch.
pub enum Event<'a> {
    /// A response has begun.
    Head,
    /// Bytes of its body, which are the server's text.
    Body(&'a [u8]),
    /// An attempt has ended.
    Attempt(Progress),
}

/// One probe with its clock, which starts at once.
pub struct Run<'a> {
    authorities: &'a Authorities,
    machine: Machine,
    began: Instant,
}

impl<'a> Run<'a> {
    /// `authorities` must have been built with the target's route.
    pub fn new(target: &Target, authorities: &'a Authorities) -> Self {
        let seed = RandomState::new().hash_one(()) as u32;
        let mut machine = Machine::new(target, seed);
        if authorities.lacks_a_source(&target.route) {
            machine.warn(Notice::CaSourceUnreadable.into());
        }
        Self {
            authorities,
            machine,
            began: Instant::now(),
        }
    }

    /// Runs the probe to its end.
    pub async fn finish(&mut self, mut watch: impl FnMut(Event)) -> Outcome {
        loop {
            let step = self.machine.poll(self.now());
            if let Some(progress) = self.machine.take_progress() {
                watch(Event::Attempt(progress));
            }
            match step {
                Step::Finished { report } => return report,
                Step::Sleep { until_ms } | Step::Read { until_ms } => {
                    sleep_until(self.instant(until_ms)).await;
                }
                Step::Send { request, until_ms } => {
                    if let Err(failure) = self.exchange(request, until_ms, &mut watch).await {
                        self.machine.handle_fault(self.now(), failure);
                    }
                }
            }
        }
    }

    /// What is known, after the future of [`Run::finish`] was dropped.
    pub fn interrupted(&self) -> Outcome {
        self.machine.outcome(self.now())
    }

    /// Sends one request, and passes its response to the machine for as long as that wants more.
    async fn exchange(
        &mut self,
        request: Request,
        until_ms: u64,
        watch: &mut impl FnMut(Event),
    ) -> Result<(), Failure> {
        let client = self.authorities.client(&request)?;
        let (head, mut body) = exchange::send(&client, request, self.instant(until_ms)).await?;
        self.machine.handle_head(self.now(), head);
        watch(Event::Head);
        while let Some(until_ms) = self.machine.read_until() {
            match body.next(self.instant(until_ms)).await? {
                Some(bytes) => {
                    watch(Event::Body(&bytes));
                    self.machine.handle_body(self.now(), &bytes);
                }
                None => self.machine.handle_end(self.now()),
            }
        }
        Ok(())
    }

    fn now(&self) -> u64 {
        self.began.elapsed().as_millis() as u64
    }

    fn instant(&self, ms: u64) -> Instant {
        self.began + Duration::from_millis(ms)
    }
}
