//! The real CLI against a scripted endpoint.

use std::{
    io::{BufRead, BufReader, Write},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use xshell::{Shell, cmd};

use crate::tools::target_dir;

pub fn run(sh: &Shell) -> Result<()> {
    cmd!(
        sh,
        "cargo build --locked -p inferprobe -p scripted-endpoint"
    )
    .run()?;
    let built = target_dir(sh).join("debug");
    let mut endpoint = Command::new(built.join("scripted-endpoint"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    let mut commands = endpoint.stdin.take().context("no pipe")?;
    let mut answers = BufReader::new(endpoint.stdout.take().context("no pipe")?).lines();

    let loading = json!({ "status": 503, "body": { "error": { "message": "Loading model" } } });
    let no_credit = json!({ "status": 429, "body": { "error": { "code": "insufficient_quota" } } });
    let scenes = [
        (
            "An account with no credit: one request, since no retry would help.",
            json!([no_credit]),
            "check",
            1,
        ),
        (
            "A server that is starting: a gateway's error page, a loading model, a reset, then an answer.",
            json!([{ "status": 502, "body": "<html>Bad Gateway</html>" }, loading, loading, { "fault": "reset" }]),
            "wait --stream",
            0,
        ),
    ];
    for (title, replies, arguments, exit) in scenes {
        writeln!(commands, "{}", json!({ "start": { "replies": replies } }))?;
        let started: Value = serde_json::from_str(&answers.next().context("the endpoint ended")??)?;
        let arguments = format!("{arguments} localhost:{} --model demo", started["port"]);
        println!("\n# {title}\n$ inferprobe {arguments}");
        let status = Command::new(built.join("inferprobe"))
            .args(arguments.split(' '))
            .env_clear()
            .status()?;
        ensure!(
            status.code() == Some(exit),
            "expected exit code {exit}, got {status}"
        );
    }
    drop(commands);
    endpoint.wait()?;
    Ok(())
}
