//! What is released.

use std::path::Path;

use anyhow::Result;
use sha2::{Digest, Sha256};
use xshell::{Shell, cmd};

use crate::build::{NATIVE_DIR, package_with_binary, static_binary};

pub fn run(sh: &Shell, targets: &[String], addons: Option<&Path>) -> Result<()> {
    let binary = package_with_binary(sh)?;
    sh.remove_path("dist")?;
    sh.create_dir("dist")?;
    sh.copy_file(binary, "dist/inferprobe")?;
    for target in targets {
        sh.copy_file(
            static_binary(sh, target)?,
            format!("dist/inferprobe-{target}"),
        )?;
    }
    for addon in addons
        .map(|folder| sh.read_dir(folder))
        .transpose()?
        .unwrap_or_default()
    {
        sh.copy_file(addon, NATIVE_DIR)?;
    }
    let packed = cmd!(
        sh,
        "npm pack --silent ./npm/inferprobe --pack-destination dist"
    )
    .read()?;
    let dist = sh.current_dir().join("dist");
    std::fs::rename(dist.join(packed), dist.join("inferprobe.tgz"))?;

    let mut sums = String::new();
    for file in sh.read_dir(&dist)? {
        let digest = hex::encode(Sha256::digest(sh.read_binary_file(&file)?));
        sums += &format!("{digest}  {}\n", file.strip_prefix(&dist)?.display());
    }
    sh.write_file("dist/SHA256SUMS", sums)?;
    Ok(cmd!(sh, "node npm/explorer/build.mjs").run()?)
}
