//! A run on one endpoint, and its result.

use policy_core::{InputError, Outcome, Report, Target, Task};
use prober::{Authorities, Event, Run};

use crate::{
    args::OutputFlags,
    exit::Exit,
    format::{Format, Row, Style, warnings},
    input::{self, Options},
    output::{AttemptLog, Output},
    session::Session,
};

pub struct Single {
    pub target: Target,
    authorities: Authorities,
    format: Format,
    output: Output,
    dump: Option<Dump>,
}

/// `--dump-body`, with the last reply's body so far.
struct Dump {
    output: Output,
    body: Vec<u8>,
}

impl Single {
    /// Checks all that can be checked before a request is sent.
    pub fn new(task: Task, options: &Options, flags: &OutputFlags) -> Result<Self, InputError> {
        let target = options.target(task)?;
        let dump = flags
            .dump_body
            .as_deref()
            .map(|path| Output::for_body(path, options.deadline));
        Ok(Self {
            authorities: input::authorities(&target)?,
            target,
            format: flags.format,
            output: Output::for_report(flags.output.as_deref(), options.deadline)?,
            dump: dump.transpose()?.map(|output| Dump {
                output,
                body: Vec::new(),
            }),
        })
    }

    pub async fn probe(&mut self, session: &mut Session) -> Report {
        let body = self.dump.as_mut().map(|dump| &mut dump.body);
        probe(session, &self.target, &self.authorities, self.format, body).await
    }

    /// How the text of the result should look.
    pub fn style(&self) -> Style {
        self.output.style()
    }

    /// Writes the report, or `text` in its place under `--format text`.
    pub async fn deliver(
        self,
        session: &mut Session,
        report: &Report,
        text: String,
    ) -> Result<Exit, InputError> {
        let rows = [Row {
            target: &self.target,
            report,
        }];
        if self.format == Format::Text {
            session.log.write(warnings::lines(&rows, session.log.style));
        }
        let result = self.format.render(&rows, || text);
        session.deliver(self.output, result).await?;
        if let Some(dump) = self.dump {
            session.deliver(dump.output, dump.body).await?;
        }
        Ok(report.verdict.into())
    }
}

/// Runs to the end or to a signal. `body` is left with that of the last reply.
pub async fn probe(
    session: &mut Session,
    target: &Target,
    authorities: &Authorities,
    format: Format,
    mut body: Option<&mut Vec<u8>>,
) -> Report {
    let is_text = format == Format::Text;
    if is_text {
        session.log.show_time_left(target.policy.deadline_ms());
    }
    let mut attempts = AttemptLog::new(target);
    let watch = |event: Event| match (event, &mut body) {
        (Event::Head, Some(body)) => body.clear(),
        (Event::Body(bytes), Some(body)) => body.extend_from_slice(bytes),
        (Event::Attempt(progress), _) if is_text => attempts.add(progress, &session.log),
        _ => {}
    };
    let mut run = Run::new(target, authorities);
    let finished = session.signals.interruptible(run.finish(watch)).await;
    attempts.tell(&session.log);
    report_of(finished.unwrap_or_else(|| run.interrupted()))
}

pub fn report_of(outcome: Outcome) -> Report {
    let report = outcome.into_report();
    report.expect("only `denied` ends in something else")
}
