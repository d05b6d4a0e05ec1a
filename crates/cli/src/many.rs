//! `check` and `wait` on a file of targets.

use std::path::Path;

use policy_core::{Preset, Report, Verdict};
use prober::{Authorities, Outcome};

use crate::{
    Exit,
    args::{Format, Probe},
    format::{self, Row},
    options::{as_flag, environment, read_targets},
    output::{Output, print},
    progress::Log,
    signal::until_signal,
};

pub fn run(args: &Probe, path: &Path, preset: Preset) -> Exit {
    let overrides = args.policy.overrides(preset, args.spec()?)?;
    let (targets, authorities) = {
        let (document, list) = read_targets(path)?;
        let targets = list.resolve(&overrides, &environment()).map_err(|error| document.locate(&error))?;
        let authorities =
            Authorities::new(targets.iter().map(|target| &target.route)).map_err(|(index, error)| {
                if overrides.top.cacert.is_some() {
                    as_flag(error)
                } else {
                    document.locate(&list.blame(index, error))
                }
            })?;
        (targets, authorities)
    };
    let concurrency = args.many.concurrency()?;
    let output = Output::check(args.output.as_deref())?;

    let streaming = args.format == Format::Json && output.is_stdout();
    let mut log = Log::new(args.format == Format::Text, true, Some(targets.len()));
    let mut reports: Vec<Option<Report>> = vec![None; targets.len()];
    let mut printed = Ok(());
    let ended =
        until_signal(prober::probe_all(
            &targets,
            &authorities,
            concurrency,
            |index, outcome| match outcome {
                Outcome::Attempt(progress) => log.attempt(index, &targets[index], progress),
                Outcome::Report(report) => {
                    log.finished(index, &targets[index]);
                    if streaming && printed.is_ok() {
                        printed = log.aside(|| print(&format::json_line(&report)));
                    }
                    reports[index] = Some(report);
                }
            },
        ))?;
    log.close();
    printed?;

    let names = targets.iter().map(|target| target.name.as_deref().unwrap_or_default());
    let rows: Vec<Row> =
        names.zip(&reports).map(|(name, report)| Row { name, report: report.as_ref() }).collect();
    if !streaming {
        output.finish(&format::render(args.format, &rows))?;
    }
    if log.on_terminal() && !output.is_stdout() {
        log.line(format::table::table(&rows).trim_end());
    }
    let worst = reports.iter().flatten().fold(Verdict::Ready, |worst, report| worst.worse(report.verdict));
    // The process is about to end, so freeing thousands of targets one by one would be wasted.
    std::mem::forget((targets, reports));
    Ok(ended.err().unwrap_or(worst.exit_code()))
}
