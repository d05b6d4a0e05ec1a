//! `explain`.

use std::{
    io::{IsTerminal, stdin},
    path::Path,
};

use policy_core::{
    Audience, Explanation, InputError, Kind, Scenario, classify_text, explain, search,
};

use crate::{
    args::{Explain, TextOrJson},
    exit::Exit,
    format::{explanation, json_line, words::some_of},
    input::files::Source,
    output::{Descriptor, print},
};

const NAMES_SUGGESTED: usize = 8;

pub fn run(args: &Explain) -> Result<Exit, InputError> {
    let subject = args.subject.join(" ");
    print(&if subject == "-" {
        of_paste(args.format)?
    } else {
        of_names(&subject, args.format)?
    })?;
    Ok(Exit::SUCCESS)
}

fn of_paste(format: TextOrJson) -> Result<String, InputError> {
    if stdin().is_terminal() {
        let _ = Descriptor::STDERR.write(b"Paste the error, then press Enter and Ctrl-D.\n");
    }
    let text = Source::large("", Path::new("-")).read_pasted()?;
    let found = classify_text(&text, &Scenario::default(), None, Audience::Cli)?;
    Ok(match format {
        TextOrJson::Text => explanation::of_paste(&found, Descriptor::STDOUT.style()),
        TextOrJson::Json => json_line(&found),
    })
}

fn of_names(subject: &str, format: TextOrJson) -> Result<String, InputError> {
    let found = look_up(subject)?;
    let style = Descriptor::STDOUT.style();
    Ok(match format {
        TextOrJson::Text => {
            let paragraphs = found.iter().map(|one| explanation::of_name(one, style));
            paragraphs.collect::<Vec<_>>().join("\n")
        }
        TextOrJson::Json => found.iter().map(json_line).collect(),
    })
}

/// One name, or with a plural such as `defects`, all of that kind.
fn look_up(subject: &str) -> Result<Vec<Explanation>, InputError> {
    if let Ok(kind) = subject.trim_end_matches(['s', 'S']).parse::<Kind>() {
        return Ok(Explanation::of_kind(kind, Audience::Cli));
    }
    match explain(subject, Audience::Cli) {
        Ok(one) => Ok(vec![one]),
        Err(error) => Err(InputError::new(
            "",
            format!("{}\n\n  tip: {}", error.problem(), tip(subject)),
        )),
    }
}

fn tip(subject: &str) -> String {
    let related = search(subject, Audience::Cli);
    if related.is_empty() {
        return "'inferprobe explain -' reads a whole error message from standard input".to_owned();
    }
    let names = related
        .iter()
        .map(|one| one.name.unwrap_or_default().to_owned());
    format!("these mention it: {}", some_of(names, NAMES_SUGGESTED))
}
