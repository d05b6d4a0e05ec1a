//! Getting the tools that a task needs, without root.

use std::path::PathBuf;

use anyhow::{Context, Result};
use xshell::{Cmd, Shell, cmd};

/// The version in `bindings/wasm/Cargo.toml`.
const WASM_BINDGEN: &str = "0.2.132";

pub fn target_dir(sh: &Shell) -> PathBuf {
    sh.current_dir()
        .join(sh.var("CARGO_TARGET_DIR").unwrap_or("target".to_owned()))
}

fn home(sh: &Shell, variable: &str, default: &str) -> Result<PathBuf> {
    sh.var(variable)
        .map(PathBuf::from)
        .or_else(|_| Ok(PathBuf::from(sh.var("HOME")?).join(default)))
}

/// Downloads are kept outside the checkout, so that every clone shares them.
pub fn cache_dir(sh: &Shell) -> Result<PathBuf> {
    Ok(home(sh, "XDG_CACHE_HOME", ".cache")?.join("inferprobe"))
}

pub fn host(sh: &Shell) -> Result<String> {
    Ok(cmd!(sh, "rustc --print host-tuple").read()?)
}

/// A cargo command for `target`, and the folder that it builds into.
pub fn cargo_for<'a>(
    sh: &'a Shell,
    verb: &str,
    target: &str,
    flags: &[&str],
) -> Result<(Cmd<'a>, PathBuf)> {
    let libraries = cmd!(sh, "rustc --print target-libdir --target {target}").read()?;
    if !sh.path_exists(libraries) {
        cmd!(sh, "rustup target add {target}")
            .run()
            .with_context(|| format!("this task needs Rust's standard library for {target}"))?;
    }
    // What is shipped holds no path of the machine that built it.
    let sources = sh
        .read_dir(home(sh, "CARGO_HOME", ".cargo")?.join("registry/src"))
        .unwrap_or_default();
    let remaps = sources
        .iter()
        .map(|folder| format!("--remap-path-prefix={}=", folder.display()));
    let rustflags: Vec<String> = flags
        .iter()
        .map(|flag| flag.to_string())
        .chain(remaps)
        .collect();
    let cargo = cmd!(sh, "cargo {verb} --locked --target {target}")
        .env("CARGO_ENCODED_RUSTFLAGS", rustflags.join("\x1f"));
    Ok((cargo, target_dir(sh).join(target)))
}

/// The folder with `wasm-bindgen` and its test runner. A debug build installs five times as fast.
pub fn wasm_bindgen(sh: &Shell) -> Result<PathBuf> {
    let root = cache_dir(sh)?.join(format!("wasm-bindgen-{WASM_BINDGEN}"));
    if !sh.path_exists(root.join("bin/wasm-bindgen-test-runner")) {
        let build = [
            "--locked",
            "--no-default-features",
            "--debug",
            "--config",
            "profile.dev.debug=false",
        ];
        cmd!(
            sh,
            "cargo install wasm-bindgen-cli --version {WASM_BINDGEN} {build...} --root {root}"
        )
        .run()?;
    }
    Ok(root.join("bin"))
}

/// Installs the npm tools, unless they are newer than the lock file.
pub fn node_modules(sh: &Shell) -> Result<()> {
    let modified = |path| {
        sh.current_dir()
            .join(path)
            .metadata()
            .and_then(|file| file.modified())
            .ok()
    };
    // The two are written within moments of each other by `npm install`.
    let installed = modified("node_modules/.package-lock.json")
        .map(|time| time + std::time::Duration::from_secs(5));
    if installed < modified("package-lock.json") {
        cmd!(sh, "npm ci --ignore-scripts --include=dev")
            .run()
            .context("this task needs Node 26 or later, with npm")?;
    }
    Ok(())
}
