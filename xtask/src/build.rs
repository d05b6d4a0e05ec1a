//! Building the WASM module, the addon, the static binary and the npm package.

use std::{
    env::consts::{DLL_PREFIX, DLL_SUFFIX, OS},
    path::PathBuf,
};

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::tools::{cargo_for, host, node_modules, target_dir, wasm_bindgen};

pub const WASM: &str = "wasm32-unknown-unknown";
pub const NATIVE_DIR: &str = "npm/inferprobe/dist/native";

/// The package without its native files, which is all that a browser needs.
pub fn javascript(sh: &Shell) -> Result<()> {
    node_modules(sh)?;
    let (cargo, dir) = cargo_for(sh, "rustc", WASM, &[])?;
    // Cargo leaves out link-time optimisation while it also builds the rlib that the tests need.
    cargo
        .args(["--package", "inferprobe-wasm", "--profile", "wasm"])
        .args(["--crate-type", "cdylib"])
        // The data follows the stack, and below 1 MiB its addresses are a byte shorter.
        .args(["--", "-Clink-arg=-zstack-size=786432"])
        .run()?;
    let (bindgen, built) = (
        wasm_bindgen(sh)?.join("wasm-bindgen"),
        dir.join("wasm/inferprobe_wasm.wasm"),
    );
    cmd!(sh, "{bindgen} {built} --target web --omit-default-module-path --out-dir npm/inferprobe/generated")
        .run()?;

    sh.remove_path("npm/inferprobe/dist")?;
    sh.create_dir(NATIVE_DIR)?;
    // Little inlining, like functions side by side, and repetition left in place are what gzip rewards.
    let shrink = "--flatten --rereloop -Oz --gufa -Oz -Oz \
                  --one-caller-inline-max-function-size 10 --low-memory-unused \
                  --skip-pass=merge-similar-functions --skip-pass=memory-packing \
                  --reorder-functions-by-name --strip-debug --strip-target-features \
                  --strip-producers --enable-bulk-memory --enable-nontrapping-float-to-int";
    let (from, to) = (
        "npm/inferprobe/generated/inferprobe_wasm_bg.wasm",
        "npm/inferprobe/dist/inferprobe.wasm",
    );
    cmd!(sh, "node_modules/.bin/wasm-opt {from} -o {to}")
        .args(shrink.split_whitespace())
        .run()?;
    cmd!(sh, "node_modules/.bin/tsc -p npm/inferprobe").run()?;
    cmd!(sh, "node npm/inferprobe/build.mjs").run()?;
    Ok(sh.copy_file("LICENSE", "npm/inferprobe")?)
}

/// The package with its addon, and the release builds of the CLI and the scripted endpoint.
pub fn package(sh: &Shell) -> Result<()> {
    javascript(sh)?;
    cmd!(
        sh,
        "cargo build --release --locked -p inferprobe -p inferprobe-node -p scripted-endpoint"
    )
    .run()?;
    let addon = target_dir(sh).join(format!("release/{DLL_PREFIX}inferprobe_node{DLL_SUFFIX}"));
    let platform = if OS == "macos" { "darwin" } else { OS };
    Ok(sh.copy_file(
        addon,
        format!(
            "{NATIVE_DIR}/inferprobe.{platform}-{}.node",
            node_arch(&host(sh)?)
        ),
    )?)
}

/// The whole package for this machine. Gives the path of the CLI: static on Linux, where it is in the package too.
pub fn package_with_binary(sh: &Shell) -> Result<PathBuf> {
    package(sh)?;
    if OS == "linux" {
        static_binary(sh, &host(sh)?)
    } else {
        Ok(target_dir(sh).join("release/inferprobe"))
    }
}

/// Builds the static binary for a Linux target, and adds it to the package.
pub fn static_binary(sh: &Shell, target: &str) -> Result<PathBuf> {
    let linker = format!("-Clinker={}-gcc", target.replace("-unknown", ""));
    // At a fixed address there are no relocations to store, or to apply at every start.
    let mut flags = vec!["-Ctarget-feature=+crt-static", "-Crelocation-model=static"];
    flags.extend((target != host(sh)?).then_some(linker.as_str()));
    let (cargo, dir) = cargo_for(sh, "build", target, &flags)?;
    cargo.args(["--package", "inferprobe", "--release"]).run()?;
    let binary = dir.join("release/inferprobe");
    sh.copy_file(
        &binary,
        format!("{NATIVE_DIR}/inferprobe-linux-{}", node_arch(target)),
    )?;
    Ok(binary)
}

fn node_arch(target: &str) -> &str {
    match target.split('-').next().unwrap_or_default() {
        "x86_64" => "x64",
        "aarch64" => "arm64",
        other => other,
    }
}
