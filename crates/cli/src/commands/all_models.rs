//! `--all-models`: list the models, and probe each as a target.

use policy_core::{
    Cause, Detail, Fix, InputError, Notice, Report, Target, Task, Verdict, Warning, models_matching,
};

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
    let authorities = input::authorities(&list)?;
    let mut many = Many::new(args, options)?;
    Session::run(async |session| {
        let listed = single::probe(session, &list, &authorities, args.output.format, None).await;
        let ids = models_matching(listed.models.as_deref().unwrap_or_default(), glob);
        let targets: Vec<Target> = ids.into_iter().map(|id| list.for_model(id)).collect();
        if targets.is_empty() {
            let failure = as_failure(listed);
            many.stream(&failure);
            return many.deliver(session, &[list], &[failure]).await;
        }
        // No result may look complete when ids were left out of it.
        let mut shared = listed.warnings;
        shared.retain(|&warning| warning == Warning::from(Notice::ModelsLeftOut));
        let reports = many.probe(session, &targets, &authorities, &shared).await;
        many.deliver(session, &targets, &reports).await
    })
}

/// A list with no model to probe is no pass.
fn as_failure(listed: Report) -> Report {
    if listed.verdict != Verdict::Ready {
        return listed;
    }
    Report {
        verdict: Verdict::Failed,
        cause: Some(Cause::ModelNotFound),
        reason: listed
            .models
            .iter()
            .all(Vec::is_empty)
            .then_some(Detail::NoModels.into()),
        fix: Some(Fix::Model),
        hint: Some("No listed model matches; `inferprobe models URL` shows the list.".to_owned()),
        ..listed
    }
}
