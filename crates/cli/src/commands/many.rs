//! A run on many targets, and its result.

use std::collections::HashMap;

use policy_core::{InputError, Report, Target, Verdict, Warning};
use prober::{Authorities, Update};

use super::single::report_of;
use crate::{
    args::Probe,
    exit::Exit,
    format::{Format, Row, json_line, table, warnings},
    input::{self, Options, files::is_dash},
    output::{AttemptLog, Output},
    session::Session,
};

pub struct Many {
    concurrency: u32,
    format: Format,
    output: Output,
    /// Each report is printed as its target finishes, and not at the end.
    streams: bool,
}

impl Many {
    pub fn new(args: &Probe, options: &Options) -> Result<Self, InputError> {
        let (format, path) = (args.output.format, args.output.output.as_deref());
        Ok(Self {
            output: Output::for_report(path, options.deadline)?,
            concurrency: input::concurrency(args.concurrency)?,
            format,
            streams: format == Format::Json && path.is_none_or(is_dash),
        })
    }

    /// A report for each target, in order, also after a signal. Each gets the `shared` warnings.
    pub async fn probe(
        &mut self,
        session: &mut Session,
        targets: &[Target],
        authorities: &Authorities,
        shared: &[Warning],
    ) -> Vec<Report> {
        let Session { signals, log } = session;
        if self.streams && self.output.style().terminal {
            log.hide_progress();
        } else {
            log.show_count(targets.len());
        }
        let concurrency = self.concurrency;
        let mut attempts = HashMap::new();
        let mut reports = vec![None; targets.len()];
        let watch = |index: usize, update| match update {
            Update::Attempt(progress) => {
                if self.format == Format::Text {
                    let new = || AttemptLog::new(&targets[index]);
                    attempts.entry(index).or_insert_with(new).add(progress, log);
                }
            }
            Update::Finished(outcome) => {
                if let Some(mut attempts) = attempts.remove(&index) {
                    attempts.tell(log);
                }
                log.count_one();
                let mut report = report_of(outcome);
                report.warnings.extend(shared);
                self.stream(&report);
                reports[index] = Some(report);
            }
        };
        prober::probe_all(targets, authorities, concurrency, signals.received(), watch).await;
        reports.into_iter().flatten().collect()
    }

    /// Prints a report at once, where that is the format's way.
    pub fn stream(&mut self, report: &Report) {
        if self.streams {
            self.output.append(json_line(report).into());
        }
    }

    /// Writes what has not been streamed. The exit code is the worst verdict's.
    pub async fn deliver(
        self,
        session: &mut Session,
        targets: &[Target],
        reports: &[Report],
    ) -> Result<Exit, InputError> {
        let pairs = targets.iter().zip(reports);
        let rows: Vec<Row> = pairs
            .map(|(target, report)| Row { target, report })
            .collect();
        let (log, style) = (&session.log, self.output.style());
        if self.format == Format::Text {
            log.write(warnings::lines(&rows, log.style));
        }
        // A person who sends the result to a file still wants to see how it went.
        if log.style.terminal && !self.output.is_descriptor() {
            log.write(table::summary(&rows, log.style));
        }
        let rest = if self.streams {
            String::new()
        } else {
            self.format.render(&rows, || table::text(&rows, style))
        };
        session.deliver(self.output, rest).await?;
        let verdicts = reports.iter().map(|report| report.verdict);
        Ok(verdicts
            .reduce(Verdict::worse)
            .unwrap_or(Verdict::Failed)
            .into())
    }
}
