//! `models` and `discover`.
//!
//! Their text is for a shell to loop over or to run, so a failure goes to the log and not there.

use std::path::Path;

use policy_core::{InputError, Preset, Report, Target, Task, Verdict};

use super::single::Single;
use crate::{
    args::{Discover, Models},
    exit::Exit,
    format::{
        Format, discovery,
        settings::{self, KeyPlace},
    },
    input::{Options, files::is_dash},
    session::Session,
};

pub fn models(args: &Models) -> Result<Exit, InputError> {
    let options = Options::read(Preset::Smoke, &args.policy, args.endpoint.spec())?;
    let single = Single::new(Task::Models, &options, &args.output)?;
    run(single, args.output.format, discovery::ids)
}

pub fn discover(args: &Discover) -> Result<Exit, InputError> {
    let options = Options::read(Preset::Smoke, &args.policy, args.spec())?;
    let single = Single::new(Task::Discover, &options, &args.output)?;
    let key = key_place(&single.target, &options);
    let style = single.style();
    run(single, args.output.format, |report| {
        let lines = settings::shell_lines(report, &key);
        if style.terminal {
            discovery::findings(report, style) + "\n" + &lines
        } else {
            lines
        }
    })
}

fn run(
    mut single: Single,
    format: Format,
    text_of_pass: impl FnOnce(&Report) -> String,
) -> Result<Exit, InputError> {
    Session::run(async |session| {
        let report = single.probe(session).await;
        let mut text = String::new();
        if report.verdict == Verdict::Ready {
            text = text_of_pass(&report);
        } else if format == Format::Text {
            session
                .log
                .write(discovery::failure(&report, session.log.style));
        }
        single.deliver(session, &report, text).await
    })
}

fn key_place(target: &Target, options: &Options) -> KeyPlace {
    if let Some(variable) = target.key_variable() {
        return KeyPlace::Variable(variable.to_owned());
    }
    // A pipe cannot be read a second time.
    let file = options.overrides.top.api_key_file.as_deref().map(Path::new);
    let lasting = file.filter(|path| !is_dash(path) && path.is_file());
    match lasting.and_then(|path| std::path::absolute(path).ok()) {
        Some(path) => KeyPlace::File(path),
        None => KeyPlace::Unknown,
    }
}
