//! `check` and `wait` on a file of targets.

use std::{cell::RefCell, collections::BTreeMap, future::poll_fn, path::Path, pin::pin};

use policy_core::{Preset, Verdict};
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
        let targets = list
            .resolve(&overrides, &environment())
            .map_err(|error| document.locate(&error))?;
        let authorities = Authorities::new(targets.iter().map(|target| &target.route)).map_err(
            |(index, error)| {
                if overrides.top.cacert.is_some() {
                    as_flag(error)
                } else {
                    document.locate(&list.blame(index, error))
                }
            },
        )?;
        (targets, authorities)
    };
    let concurrency = args.many.concurrency()?;
    let output = Output::check(args.output.as_deref())?;

    let log = RefCell::new(Log::new(
        args.format == Format::Text,
        true,
        Some(targets.len()),
    ));
    let streaming = args.format == Format::Json && output.is_stdout();
    let (lines, mut reports, mut worst) =
        (RefCell::new(String::new()), BTreeMap::new(), Verdict::Ready);
    let watch = |index, outcome| match outcome {
        Outcome::Attempt(progress) => log.borrow_mut().attempt(index, &targets[index], progress),
        Outcome::Report(report) => {
            log.borrow_mut().finished(index, &targets[index]);
            worst = worst.worse(report.verdict);
            match streaming {
                true => lines.borrow_mut().push_str(&format::report_line(&report)),
                false => _ = reports.insert(index, report),
            }
        }
    };
    let ended = until_signal(async {
        let mut run = pin!(prober::probe_all(
            &targets,
            &authorities,
            concurrency,
            watch
        ));
        // The targets that finish in one turn are printed in one write.
        poll_fn(|context| {
            let state = run.as_mut().poll(context);
            let lines = lines.take();
            if !lines.is_empty() {
                log.borrow().aside(|| print(&lines))?;
            }
            state.map(Ok)
        })
        .await
    })?;
    let log = log.into_inner();
    log.close();

    if !streaming {
        let rows: Vec<Row> = targets
            .iter()
            .enumerate()
            .map(|(index, target)| Row {
                name: target.name.as_deref().unwrap_or_default(),
                report: reports.get(&index),
            })
            .collect();
        output.finish(&format::render(args.format, &rows))?;
        if log.on_terminal() && !output.is_stdout() {
            log.line(format::table::table(&rows).trim_end());
        }
    }
    // The process is about to end, so freeing thousands of targets one by one would be wasted.
    std::mem::forget((targets, reports));
    ended.map_or_else(Ok, |printed| printed.map(|()| worst.exit_code()))
}
