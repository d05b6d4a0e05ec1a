//! Every check that CI makes.

use std::path::PathBuf;

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::{
    build::{self, WASM},
    dist,
    tools::{cache_dir, cargo_for, target_dir, wasm_bindgen},
};

/// The folders in `tests/` that need only Rust and Node, and those that need more.
const BASIC: &[&str] = &["conformance", "wire", "cli", "package", "docs"];
const FURTHER: &[&str] = &["real", "browser"];

pub fn lint(sh: &Shell) -> Result<()> {
    cmd!(sh, "cargo fmt --all --check").run()?;
    cmd!(sh, "cargo fmt --manifest-path fuzz/Cargo.toml --check").run()?;
    cmd!(
        sh,
        "cargo clippy --workspace --all-targets --locked -- -D warnings"
    )
    .run()?;
    let target_dir = target_dir(sh);
    cmd!(
        sh,
        "cargo clippy --manifest-path fuzz/Cargo.toml --target-dir {target_dir} -- -D warnings"
    )
    .run()?;
    // This runs strict tsc on the package, whose types the explorer needs.
    build::javascript(sh)?;
    cmd!(sh, "node_modules/.bin/tsc -p npm/explorer").run()?;
    Ok(cmd!(sh, "node_modules/.bin/biome ci --error-on-warnings").run()?)
}

pub fn run(sh: &Shell, all: bool) -> Result<()> {
    // xtask's own test finds stale generated files.
    cmd!(sh, "cargo test --workspace --locked").run()?;
    let runner = wasm_bindgen(sh)?.join("wasm-bindgen-test-runner");
    let (cargo, _) = cargo_for(sh, "test", WASM, &[])?;
    cargo
        .args(["--package", "inferprobe-wasm"])
        .env("CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER", runner)
        .run()?;

    let targets = Vec::from_iter(all.then(|| "aarch64-unknown-linux-gnu".to_owned()));
    dist::run(sh, &targets, None)?;
    if all {
        cmd!(sh, "bash tests/real/setup.sh")
            .arg(cache_dir(sh)?)
            .run()?;
    }
    sh.remove_path(target_dir(sh).join("coverage"))?;
    let mut files: Vec<PathBuf> = Vec::new();
    for folder in BASIC.iter().chain(FURTHER.iter().filter(|_| all)) {
        let found = sh.read_dir(format!("tests/{folder}"))?;
        files.extend(
            found
                .into_iter()
                .filter(|file| file.to_string_lossy().ends_with(".test.mjs")),
        );
    }
    let reporters = ["spec", "./tests/coverage/reporter.mjs"].map(|reporter| {
        [
            format!("--test-reporter={reporter}"),
            "--test-reporter-destination=stdout".to_owned(),
        ]
    });
    // One file at a time: the tests in each run side by side, and some watch the clock.
    cmd!(sh, "node --test --test-concurrency=1")
        .args(reporters.concat())
        .args(files)
        .quiet()
        .run()?;
    if all {
        cmd!(sh, "node tests/coverage/main.mjs").run()?;
    }
    Ok(())
}
