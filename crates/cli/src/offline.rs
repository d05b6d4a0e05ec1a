//! The commands that send nothing: `budget`, `explain` and `simulate`.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read},
    path::Path,
};

use policy_core::{
    Explanation, FromJson, InputError, MAX_INPUT_BYTES, Preset, Simulation, TargetSpec, api, batch,
    parse_json, to_json,
};

use crate::{
    Exit, USAGE_EXIT, args,
    files::unreadable,
    format::{json_line, text},
    options::{as_flag, read_targets},
    output::{print, print_more},
};

pub fn budget(args: &args::Budget) -> Exit {
    let json = args.form.is_json();
    print(&if let Some(path) = &args.many.targets {
        let overrides = args
            .policy
            .overrides(Preset::Smoke, TargetSpec::default())?;
        let (document, list) = read_targets(path)?;
        let policies = list
            .policies(&overrides)
            .map_err(|error| document.locate(&error))?;
        let budget = batch::budget(&policies, args.many.concurrency()?);
        if json {
            json_line(&budget)
        } else {
            text::batch_budget(&budget)
        }
    } else {
        let budget = args
            .policy
            .spec(Preset::Smoke)?
            .resolve()
            .map_err(as_flag)?
            .budget();
        if json {
            json_line(&budget)
        } else {
            text::budget(&budget)
        }
    })?;
    Ok(0)
}

pub fn explain(args: &args::Explain) -> Exit {
    let explanations: Vec<Explanation> = match &args.subject {
        Some(subject) => vec![policy_core::explain(subject)?],
        None => Explanation::all(),
    };
    print(&match args.form.is_json() {
        true => explanations.iter().map(json_line).collect(),
        false => explanations
            .iter()
            .map(text::explanation)
            .collect::<Vec<_>>()
            .join("\n"),
    })?;
    Ok(0)
}

pub fn simulate(file: Option<&Path>) -> Exit {
    let answer = |line: &str| Ok(to_json(&Simulation::from_json(&parse_json(line)?)?.run()?));
    match file.filter(|path| *path != Path::new("-")) {
        Some(path) => answer_lines(
            BufReader::new(File::open(path).map_err(|error| unreadable("FILE", &error))?),
            answer,
        ),
        None => answer_lines(io::stdin().lock(), answer),
    }
}

pub fn call() -> Exit {
    answer_lines(io::stdin().lock(), |line| {
        let (name, arguments) = line.split_once(' ').unwrap_or((line, "[]"));
        api::call(name, arguments)
    })
}

/// Answers each line with one. A bad line gets an error in its place, and the rest still run.
fn answer_lines(
    mut input: impl BufRead,
    answer: impl Fn(&str) -> Result<String, InputError>,
) -> Exit {
    let (mut exit, mut bytes) = (0, Vec::new());
    for number in 1.. {
        bytes.clear();
        let read = input
            .by_ref()
            .take(MAX_INPUT_BYTES as u64 + 1)
            .read_until(b'\n', &mut bytes);
        match read.map_err(|error| unreadable("FILE", &error))? {
            0 => break,
            length if length > MAX_INPUT_BYTES => {
                return Err(InputError::new(
                    &format!("line {number}"),
                    "is larger than 32 MiB",
                ));
            }
            _ => {}
        }
        let (line, _) = encoding_rs::UTF_8.decode_with_bom_removal(&bytes);
        if line.trim().is_empty() {
            continue;
        }
        let reply = answer(line.trim()).unwrap_or_else(|error| {
            exit = USAGE_EXIT;
            let _ = io::Write::write_all(
                &mut io::stderr(),
                format!("error: line {number}: {error}\n").as_bytes(),
            );
            serde_json::json!({ "error": error.to_string(), "line": number }).to_string()
        });
        if !print_more(&(reply + "\n"))? {
            break;
        }
    }
    Ok(exit)
}
