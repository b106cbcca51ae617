//! The sources of `core` and `alloc`, which have no prebuilt form that a kernel can use.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use rustc_codegen_nvvm::Compiler;
use warpwise_conda as conda;

use crate::target::Target;

/// Where they are, below a toolchain or a conda environment.
const LIBRARY: &str = "lib/rustlib/src/rust/library";

/// In the toolchain, or where they have been fetched to.
pub fn find(target: &Target, sysroot: &Path) -> Option<PathBuf> {
    let fetched: PathBuf = environment(target);
    let installed: Option<PathBuf> = Some(sysroot.join(LIBRARY)).filter(|folder| folder.is_dir());
    installed.or_else(|| conda::is_fetched(&fetched).then(|| fetched.join(LIBRARY)))
}

pub fn find_or_fetch(target: &Target, sysroot: &Path) -> Result<PathBuf> {
    let by_rustup = || {
        let mut rustup: Command = Command::new("rustup");
        rustup
            .args(["component", "add", "rust-src"])
            .output()
            .ok()?;
        find(target, sysroot)
    };
    if let Some(found) = find(target, sysroot).or_else(by_rustup) {
        return Ok(found);
    }
    let package: String = format!("rust-src={}", Compiler::VERSION);
    conda::fetch(&environment(target), &["--no-deps", &package])
        .context("building kernels needs rust-src, and `rustup component add rust-src` failed")?;
    Ok(environment(target).join(LIBRARY))
}

fn environment(target: &Target) -> PathBuf {
    target.tool(&format!("rust-src-{}", Compiler::VERSION))
}
