//! An inference endpoint that plays scripts on real loopback sockets, with real TLS and real faults.
//!
//! It answers each JSON line on standard input with one on standard output, and ends with its input.

mod certificates;
mod healthy;
mod reply;
mod script;
mod server;

use std::{collections::HashMap, io::BufRead};

use anyhow::{Context, Result};
use certificates::{Authority, Leaf};
use serde::Deserialize;
use serde_json::{Value, json};
use server::Endpoint;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Command {
    /// Binds a port for a script, and answers with `port`.
    Start(script::Script),
    /// Starts to listen on a port that a `closed` script bound.
    Open(u16),
    /// Answers with a port's `connections` and `requests` so far.
    Log(u16),
    /// Answers with the PEM of the test `ca`, and the `certificate` and `key` of a leaf.
    Leaf(Leaf),
}

fn main() -> Result<()> {
    let mut authority = Authority::new()?;
    let mut endpoints = HashMap::new();
    for line in std::io::stdin().lock().lines() {
        let answer: Value = match serde_json::from_str(&line?)? {
            Command::Start(script) => {
                let tls = script
                    .tls
                    .map(|leaf| authority.server_config(leaf))
                    .transpose()?;
                let endpoint = Endpoint::start(script, tls)?;
                let port = endpoint.port()?;
                endpoints.insert(port, endpoint);
                json!({ "port": port })
            }
            Command::Open(port) => json!(endpoints.get(&port).context("no such port")?.open()?),
            Command::Log(port) => endpoints.get(&port).context("no such port")?.log(),
            Command::Leaf(leaf) => authority.pems(leaf)?,
        };
        println!("{answer}");
    }
    Ok(())
}
