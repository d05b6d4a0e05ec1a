//! `check` and `wait`, which differ only in their preset.

use std::path::Path;

use policy_core::{InputError, Preset, Task, openclaw};

use super::{all_models, many::Many, single::Single};
use crate::{
    args::Probe,
    exit::Exit,
    format::report,
    input::{self, Options, TargetsFile},
    session::Session,
};

pub fn run(args: &Probe, preset: Preset) -> Result<Exit, InputError> {
    let options = Options::read(preset, &args.policy, args.spec())?;
    if let Some(path) = &args.targets {
        of_file(args, path, &options)
    } else if let Some(glob) = &args.all_models {
        all_models::run(args, glob, &options)
    } else {
        of_one(args, &options)
    }
}

fn of_one(args: &Probe, options: &Options) -> Result<Exit, InputError> {
    let read_config = |path| input::openclaw::read(path, options.deadline);
    let config = args
        .openclaw_config
        .as_deref()
        .map(read_config)
        .transpose()?;
    let mut single = Single::new(Task::Check, options, &args.output)?;
    let config_check =
        config.map(|config| openclaw::verify(&config, &input::host().env, &single.target));
    Session::run(async |session| {
        let report = match config_check {
            None => single.probe(session).await,
            Some(Err(mismatch)) => *mismatch,
            Some(Ok(())) => {
                let mut report = single.probe(session).await;
                report.config_ok = true;
                report
            }
        };
        let text = report::text(&report, single.style());
        single.deliver(session, &report, text).await
    })
}

fn of_file(args: &Probe, path: &Path, options: &Options) -> Result<Exit, InputError> {
    let file = TargetsFile::read(path, options)?;
    let targets = file.targets()?;
    let authorities = file.authorities(&targets)?;
    drop(file);
    let mut many = Many::new(args, options)?;
    Session::run(async |session| {
        let reports = many.probe(session, &targets, &authorities, &[]).await;
        many.deliver(session, &targets, &reports).await
    })
}
