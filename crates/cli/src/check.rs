//! `check` and `wait` on one endpoint.

use policy_core::{InputError, PolicyInput, Preset, Report, Target, TargetSpec, Verdict};
use prober::{Authorities, Event, Run};

use crate::{
    Exit,
    args::{Format, Probe},
    format::{self, Row, text},
    openclaw,
    options::{as_flag, environment},
    output::{Destination, Output},
    progress::Log,
    signal::until_signal,
};

pub fn run(args: &Probe, preset: Preset) -> Exit {
    let spec = TargetSpec {
        policy: Some(PolicyInput(args.policy.spec(preset)?)),
        ..args.spec()?
    };
    let target = Target::resolve(&spec, &environment()).map_err(as_flag)?;
    let authorities = Authorities::new([&target.route]).map_err(|(_, error)| as_flag(error))?;
    let config = args
        .openclaw_config
        .as_deref()
        .map(openclaw::read)
        .transpose()?;
    let output = Output::check(args.output.as_deref())?;
    let dump = args
        .dump_body
        .as_deref()
        .map(|path| Destination::check("--dump-body", path, true))
        .transpose()?;

    let mut body = dump.as_ref().map(|_| Vec::new());
    let (report, signal) = match config
        .as_ref()
        .map(|config| policy_core::openclaw::check(config, &target))
    {
        Some(Err(mismatch)) => (*mismatch, None),
        checked => {
            let (report, signal) = probe(
                &target,
                &authorities,
                args.format == Format::Text,
                &mut body,
            )?;
            (
                Report {
                    config_ok: checked.is_some(),
                    ..report
                },
                signal,
            )
        }
    };
    output.finish(&match args.format {
        Format::Text => text::report(&report),
        format => format::render(
            format,
            &[Row {
                name: target.ask.model(),
                report: Some(&report),
            }],
        ),
    })?;
    if let Some((dump, body)) = dump.zip(body) {
        dump.replace(&body)?;
    }
    Ok(signal.unwrap_or(report.verdict.exit_code()))
}

/// The report, and the exit code of a signal that cut the run short. `body`, if any, gets the last reply's.
fn probe(
    target: &Target,
    authorities: &Authorities,
    talkative: bool,
    body: &mut Option<Vec<u8>>,
) -> Result<(Report, Option<u8>), InputError> {
    let mut log = Log::new(talkative, talkative, None);
    log.status(|| "waiting for an answer".to_owned());
    let mut run = Run::new(target, authorities);
    let ended = until_signal(run.finish(|event| {
        match event {
            Event::Head => body.iter_mut().for_each(Vec::clear),
            Event::Body(bytes) => body
                .iter_mut()
                .for_each(|body| body.extend_from_slice(bytes)),
            Event::Attempt(progress) => {
                log.status(|| {
                    text::attempt_line(progress.number, &progress, target.policy.attempts())
                });
                log.attempt(0, target, progress);
            }
        }
    }))?;
    log.finished(0, target);
    log.close();
    let (report, signal) = ended.map_or_else(
        |exit| (run.interrupted(), Some(exit)),
        |report| (report, None),
    );
    // Scripts get a pass as the marker alone; a person at a terminal also gets its warnings.
    if log.on_terminal() && report.verdict == Verdict::Ready {
        text::warnings(&report).for_each(|warning| log.line(&warning));
    }
    Ok((report, signal))
}
