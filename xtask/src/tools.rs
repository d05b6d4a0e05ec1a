//! Getting the tools that a task needs, without root.

use std::path::PathBuf;

use anyhow::{Context, Result};
use xshell::{Cmd, Shell, cmd};

/// The version in `bindings/wasm/Cargo.toml`.
const WASM_BINDGEN: &str = "0.2.132";
/// The newest Rust for which conda-forge has both the wasm32 and the aarch64 standard library.
const CONDA_RUST: &str = "1.94.0";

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
    let prefix = cache_dir(sh)?.join(format!("rust-{CONDA_RUST}-{target}"));
    let in_conda = sh.path_exists(prefix.join("lib/rustlib").join(target));
    let add = || cmd!(sh, "rustup target add {target}").run().is_ok();
    let (cargo, dir) = if sh.path_exists(libraries) || (!in_conda && add()) {
        (sh.cmd("cargo"), target_dir(sh))
    } else {
        if !in_conda {
            cmd!(sh, "micromamba create -qy -p {prefix} -c conda-forge rust={CONDA_RUST} rust-std-{target}={CONDA_RUST}")
                .run()
                .with_context(|| format!("neither rustup nor micromamba could install Rust for {target}"))?;
        }
        // Left alone, that cargo would pick rustup's compiler.
        let bin = prefix.join("bin");
        let cargo = sh
            .cmd(bin.join("cargo"))
            .env("RUSTC", bin.join("rustc"))
            .env("RUSTDOC", bin.join("rustdoc"));
        (cargo, target_dir(sh).join("conda"))
    };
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
    let cargo = cargo
        .args([verb, "--locked", "--target", target, "--target-dir"])
        .arg(&dir);
    Ok((
        cargo.env("CARGO_ENCODED_RUSTFLAGS", rustflags.join("\x1f")),
        dir.join(target),
    ))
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
            .context("this task needs Node 20 or later, with npm")?;
    }
    Ok(())
}
