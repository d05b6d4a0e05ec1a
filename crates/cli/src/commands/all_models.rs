//! `--all-models`: list the models, and probe each as a target.

use policy_core::{InputError, Notice, Target, Task, Warning};
use wildmatch::WildMatch;

use super::{many::Many, single};
use crate::{
    args::Probe,
    exit::Exit,
    input::{self, Options},
    session::Session,
};

/// What the result calls a list that failed.
const LIST_NAME: &str = "models";

pub fn run(args: &Probe, glob: &str, options: &Options) -> Result<Exit, InputError> {
    let mut list = options.target(Task::Models)?;
    list.name = Some(LIST_NAME.to_owned());
    let pattern = WildMatch::new_case_insensitive(glob.trim());
    list.want_models(move |id| pattern.matches(id));
    let authorities = input::authorities(&list)?;
    let mut many = Many::new(args, options)?;
    Session::run(async |session| {
        let listed = single::probe(session, &list, &authorities, args.output.format, None).await;
        let models = listed.models.iter().flatten();
        let targets: Vec<Target> = models.map(|model| list.for_model(&model.id)).collect();
        if targets.is_empty() {
            many.stream(&listed);
            return many.deliver(session, &[list], &[listed]).await;
        }
        // No result may look complete when ids were left out of it.
        let mut shared = listed.warnings;
        shared.retain(|&warning| warning == Warning::from(Notice::ModelsLeftOut));
        let reports = many.probe(session, &targets, &authorities, &shared).await;
        many.deliver(session, &targets, &reports).await
    })
}
