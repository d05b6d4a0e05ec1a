//! The loop that drives one probe.

use std::{
    hash::{BuildHasher, RandomState},
    time::Duration,
};

use futures_util::TryFutureExt;
use policy_core::{Fault, Probe, Progress, Report, Step, Target, Warning};
use tokio::time::{Instant, sleep, timeout_at};

use crate::{
    Authorities,
    client::{Call, Client},
    fault::Broken,
};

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
    target: &'a Target,
    authorities: &'a Authorities,
    probe: Probe,
    began: Instant,
}

impl<'a> Run<'a> {
    /// `authorities` must have been built with the target's route.
    pub fn new(target: &'a Target, authorities: &'a Authorities) -> Self {
        let mut probe = Probe::new(target, RandomState::new().hash_one(()) as u32);
        if authorities.of(&target.route).incomplete {
            probe.warn(Warning::CaSourceUnreadable);
        }
        Self {
            target,
            authorities,
            probe,
            began: Instant::now(),
        }
    }

    /// Runs the probe to its end.
    pub async fn finish(&mut self, watch: impl FnMut(Event)) -> Report {
        self.finish_on(&mut Client::default(), watch).await
    }

    /// What is known, after the future of [`Run::finish`] was dropped.
    pub fn interrupted(&self) -> Report {
        self.probe.report(self.now())
    }

    /// `client` holds the connection that served the last target well, if any, and is left so for the next.
    pub(crate) async fn finish_on(
        &mut self,
        client: &mut Client,
        mut watch: impl FnMut(Event),
    ) -> Report {
        loop {
            let now = self.now();
            match self.probe.poll(now) {
                Step::Finished { report } => return *report,
                Step::Sleep { until_ms } | Step::Read { until_ms } => {
                    sleep(Duration::from_millis(until_ms - now)).await
                }
                Step::Send { until_ms } => {
                    if let Err((fault, at_proxy)) = self.attempt(client, until_ms, &mut watch).await
                    {
                        self.probe.handle_fault(self.now(), fault, at_proxy);
                    }
                    if let Some(progress) = self.probe.take_progress() {
                        // A retry opens a new connection, which may reach a healthier back end.
                        if progress.attempt.cause.is_some() {
                            client.disconnect();
                        }
                        watch(Event::Attempt(progress));
                    }
                }
            }
        }
    }

    async fn attempt(
        &mut self,
        client: &mut Client,
        until_ms: u64,
        watch: &mut impl FnMut(Event),
    ) -> Result<(), Broken> {
        let Target {
            url,
            headers,
            route,
            policy,
            ..
        } = self.target;
        let (connect_timeout_ms, authorities) = (policy.connect_timeout_ms(), self.authorities);
        let call = Call {
            url,
            headers,
            route,
            connect_timeout_ms,
            authorities,
        };
        let (head, mut body) = self
            .by(until_ms, client.send(&call, &self.probe.request_body()))
            .await??;
        self.probe.handle_head(self.now(), head);
        watch(Event::Head);
        while let Some(until_ms) = self.probe.read_until() {
            match self
                .by(until_ms, body.next())
                .await?
                .map_err(|fault| (fault, false))?
            {
                Some(bytes) => {
                    watch(Event::Body(&bytes));
                    self.probe.handle_body(self.now(), &bytes);
                }
                None => self.probe.handle_end(self.now()),
            }
        }
        client.keep(body);
        Ok(())
    }

    fn by<F: Future>(
        &self,
        until_ms: u64,
        work: F,
    ) -> impl Future<Output = Result<F::Output, Broken>> + use<F> {
        let deadline = self.began + Duration::from_millis(until_ms);
        timeout_at(deadline, work).map_err(|_| (Fault::Timeout, false))
    }

    fn now(&self) -> u64 {
        self.began.elapsed().as_millis() as u64
    }
}
