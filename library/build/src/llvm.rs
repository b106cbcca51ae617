//! A shared LLVM for the linker: one that is on this machine, or else conda-forge's.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use warpwise_conda as conda;
use warpwise_ptx_linker::llvm_search::{self, MAJOR, VARIABLE};

use crate::target::Target;

/// It gives the same PTX as the toolchain's own, byte for byte.
const RELEASE: &str = "22.1.8";

/// conda-forge's `libllvm22` holds a shared library only for Linux and macOS.
pub const CAN_BE_FETCHED: bool = cfg!(unix);

pub fn find(target: &Target, sysroot: &Path) -> Result<Option<PathBuf>> {
    let environment: PathBuf = environment(target);
    match llvm_search::find(sysroot)? {
        None if conda::is_fetched(&environment) => llvm_search::within(&environment).map(Some),
        found => Ok(found),
    }
}

pub fn find_or_fetch(target: &Target, sysroot: &Path) -> Result<PathBuf> {
    if let Some(found) = find(target, sysroot)? {
        return Ok(found);
    }
    let lack: String =
        format!("building kernels needs a shared LLVM {MAJOR}, and this Rust has none");
    if !CAN_BE_FETCHED {
        bail!("{lack}: {}", how_to_install());
    }
    conda::fetch(
        &environment(target),
        &[&format!("libllvm{MAJOR}={RELEASE}")],
    )
    .with_context(|| format!("{lack}. Either {}, or", how_to_install()))?;
    llvm_search::within(&environment(target))
}

pub fn how_to_install() -> String {
    let command: String = cfg_select! {
        windows => format!("run `winget install LLVM.LLVM --version {RELEASE}`"),
        target_os = "macos" => format!("run `brew install llvm@{MAJOR}`"),
        _ => format!("install your system's `libllvm{MAJOR}`"),
    };
    format!("{command} (if it lands in an unusual place, name that in {VARIABLE})")
}

fn environment(target: &Target) -> PathBuf {
    target.tool(&format!("llvm-{RELEASE}"))
}
