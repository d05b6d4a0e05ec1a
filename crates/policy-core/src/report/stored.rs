//! Reading a report that was stored, or that another process printed.

use super::{DenialReport, Outcome, Report, SCHEMA_VERSION, model::is_printable_id};
use crate::{
    diagnose::Audience,
    input::{InputError, Source, ensure, looks_like_variable, parse_json, read},
    policy::Verdict,
};

/// Reads a report of any task. Hints are made afresh, and ids are held to the same form as a server's.
pub fn parse_report(text: &str, audience: Audience) -> Result<Outcome, InputError> {
    let tree = parse_json(text)?;
    let version = &tree["schemaVersion"];
    let is_readable = version
        .as_u64()
        .is_none_or(|version| version == u64::from(SCHEMA_VERSION));
    ensure(
        is_readable,
        "schemaVersion",
        "is not one that this release reads",
    )?;
    if tree["route"].is_string() {
        return read::<DenialReport>(&tree, Source::Report).map(Outcome::Denial);
    }
    let mut report: Report = read(&tree, Source::Report)?;
    check(&mut report)?;
    report.advise(audience);
    Ok(Outcome::Report(Box::new(report)))
}

fn check(report: &mut Report) -> Result<(), InputError> {
    let is_ready = report.verdict == Verdict::Ready;
    let fits = is_ready == report.cause.is_none() || (report.interrupted && !is_ready);
    ensure(fits, "cause", "does not fit the verdict")?;

    report
        .key_variable
        .take_if(|name| !looks_like_variable(name));
    report
        .proxy_variable
        .take_if(|name| !looks_like_variable(name));
    let listed = report.models.iter().flatten().map(|model| &model.id);
    let mut ids = listed.chain(report.suggestions.iter().flatten());
    ensure(
        ids.all(|id| is_printable_id(id)),
        "models",
        "holds an id that no report would show",
    )?;

    report
        .of_each_api()
        .try_for_each(check)
        .map_err(|error| error.within("apis"))
}
