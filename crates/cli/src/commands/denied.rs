//! `denied`.

use policy_core::{DenialSpec, InputError, Outcome};
use prober::Run;

use crate::{
    args::{Denied, TextOrJson},
    deadline::Deadline,
    exit::Exit,
    format::{denial, json_line},
    input::{self, as_flag},
    output::Output,
    session::Session,
};

pub fn run(args: &Denied) -> Result<Exit, InputError> {
    let spec = DenialSpec {
        url: args.url.clone(),
        direct: Some(args.direct),
        accept_refused: Some(args.accept_refused),
        timeout: args.timeout,
        cacert: args.cacert.clone(),
    };
    let target = spec.resolve(&input::host()).map_err(as_flag)?;
    let authorities = input::authorities(&target)?;
    let output = Output::for_report(None, Deadline::from_now(target.policy.deadline_ms()))?;
    Session::run(async |session| {
        let mut run = Run::new(&target, &authorities);
        let finished = session.signals.interruptible(run.finish(|_| ())).await;
        let Some(Outcome::Denial(report)) = finished else {
            return Ok(Exit::INTERRUPTED);
        };
        let result = match args.format {
            TextOrJson::Text => denial::text(&report, output.style()),
            TextOrJson::Json => json_line(&report),
        };
        session.deliver(output, result).await?;
        Ok(Exit(report.verdict.exit_code()))
    })
}
