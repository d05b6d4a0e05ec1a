//! `budget`.

use policy_core::{InputError, Preset, TargetSpec, batch};

use crate::{
    args::{Budget, TextOrJson},
    exit::Exit,
    format::{budget, json_line},
    input::{self, Options, TargetsFile},
    output::print,
};

pub fn run(args: &Budget) -> Result<Exit, InputError> {
    let options = Options::read(Preset::Smoke, &args.policy, TargetSpec::default())?;
    let result = if let Some(path) = &args.targets {
        let policies = TargetsFile::read(path, &options)?.policies()?;
        let budget = batch::budget(&policies, input::concurrency(args.concurrency)?);
        match args.format {
            TextOrJson::Text => budget::of_targets(&budget),
            TextOrJson::Json => json_line(&budget),
        }
    } else {
        let budget = options.policy()?.budget();
        match args.format {
            TextOrJson::Text => budget::of_policy(&budget),
            TextOrJson::Json => json_line(&budget),
        }
    };
    print(&result)?;
    Ok(Exit::SUCCESS)
}
