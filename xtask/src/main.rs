//! The project's tasks: `cargo xtask --help`.

mod build;
mod causes;
mod codegen;
mod demo;
mod dist;
mod test;
mod tools;

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Parser;
use xshell::{Shell, cmd};

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Run the real CLI against a scripted endpoint that fails and then heals; needs only Rust
    Demo,
    /// Run every test that needs only Rust and Node
    Test {
        /// Also run the real servers, the sandbox and the browser; see docs/development.md for their programs
        #[arg(long)]
        all: bool,
    },
    /// Run rustfmt, clippy, Biome and strict tsc
    Lint,
    /// Run one table of cases on the native binary, the addon and the WASM module
    Conformance,
    /// Build the npm package in npm/inferprobe/dist
    Package,
    /// Build the static binary, the npm tarball and the explorer in dist/
    Dist {
        /// Add a static binary for this Rust target, such as aarch64-unknown-linux-gnu
        #[arg(long)]
        target: Vec<String>,
        /// Add the addons in this folder, built on other platforms, to the npm package
        #[arg(long, value_name = "FOLDER")]
        addons: Option<PathBuf>,
    },
    /// Measure the product beside its peers
    Bench {
        /// The benchmarks to run: process, agents, node, features, wait, targets, stream, explorer [default: all]
        names: Vec<String>,
    },
    /// Serve the policy explorer on loopback
    Explorer,
    /// Rewrite the generated files
    Codegen,
}

fn main() -> Result<()> {
    let sh = Shell::new()?;
    // The running cargo's word comes first, since checkouts may share one build of this program.
    let xtask = sh
        .var("CARGO_MANIFEST_DIR")
        .unwrap_or(env!("CARGO_MANIFEST_DIR").to_owned());
    sh.change_dir(
        Path::new(&xtask)
            .parent()
            .expect("xtask lies in the workspace"),
    );
    match Task::parse() {
        Task::Demo => demo::run(&sh),
        Task::Test { all } => test::run(&sh, all),
        Task::Lint => test::lint(&sh),
        Task::Conformance => {
            build::package(&sh)?;
            Ok(cmd!(sh, "node tests/conformance/main.mjs").run()?)
        }
        Task::Package => build::package_with_binary(&sh).map(drop),
        Task::Dist { target, addons } => dist::run(&sh, &target, addons.as_deref()),
        Task::Bench { names } => {
            dist::run(&sh, &[], None)?;
            cmd!(
                sh,
                "cargo build --release --locked --package policy-core --example stream"
            )
            .run()?;
            for peers in ["tests/bench", "tests/real/clients"] {
                cmd!(sh, "npm ci --silent --ignore-scripts --prefix {peers}").run()?;
            }
            Ok(cmd!(sh, "node tests/bench/main.mjs {names...}").run()?)
        }
        Task::Explorer => {
            build::javascript(&sh)?;
            Ok(cmd!(sh, "node npm/explorer/build.mjs --serve").run()?)
        }
        Task::Codegen => codegen::write(&sh),
    }
}
