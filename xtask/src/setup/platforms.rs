//! Type-checks `warpwise` and `xtask` for platforms that we cannot run them on. That takes no linker
//! and no SDK, only each platform's standard library.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use warpwise_build::internal::{Compiler, conda, rust_src};

use super::output_of;
use crate::repo::Repo;

const PLATFORMS: [&str; 2] = ["x86_64-pc-windows-msvc", "aarch64-apple-darwin"];

pub fn check(repo: &Repo) -> Result<()> {
    for platform in PLATFORMS {
        let sysroot = sysroot(repo, platform)?;
        let mut check = repo.cargo();
        check.args([
            "check",
            "--quiet",
            "--locked",
            "--package=host",
            "--package=xtask",
            "--target",
            platform,
        ]);
        // With `--target`, build scripts and macros do not get these flags.
        let flags = format!("-Dwarnings\x1f--sysroot={}", sysroot.display());
        output_of(check.env("CARGO_ENCODED_RUSTFLAGS", flags))?;
        eprintln!("`host` and `xtask` type-check for {platform}");
    }
    Ok(())
}

/// A folder with the platform's standard library: conda-forge's if that can be had, or else ours.
fn sysroot(repo: &Repo, platform: &str) -> Result<PathBuf> {
    let (package, version) = (format!("rust-std-{platform}"), Compiler::VERSION);
    let fetched = repo.target.tool(&format!("{package}-{version}"));
    let described = repo.target.tool(&format!("{package}-{version}-metadata"));
    if !described.exists() {
        if conda::fetch(&fetched, &["--no-deps", &format!("{package}={version}")]).is_ok() {
            return Ok(fetched);
        }
        eprintln!("cannot fetch {package} {version}, so making it from rust-src");
        describe_library(repo, platform, &described)?;
    }
    Ok(described)
}

/// Has cargo check the standard library for an empty crate. The metadata that this leaves is all
/// that a type check reads.
fn describe_library(repo: &Repo, platform: &str, sysroot: &Path) -> Result<()> {
    let sources = rust_src::find(&repo.target, Compiler::find()?.sysroot());
    let sources = sources.context("rust-src is missing: `cargo xtask build-ptx` fetches it")?;
    let draft = tempfile::tempdir_in(repo.target.tool(""))?;
    let manifest = draft.path().join("Cargo.toml");
    fs::write(
        &manifest,
        "[workspace]\n[package]\nname = 'empty'\nedition = '2024'\n[lib]\npath = 'lib.rs'",
    )?;
    fs::write(draft.path().join("lib.rs"), "")?;

    let mut check = repo.cargo();
    check.args(["check", "--quiet", "-Zbuild-std=std", "--target", platform]);
    check
        .arg("--manifest-path")
        .arg(manifest)
        .env("CARGO_TARGET_DIR", draft.path());
    // The second is the only way to tell cargo of library sources that are outside the toolchain.
    output_of(
        check
            .env("RUSTC_BOOTSTRAP", "1")
            .env("__CARGO_TESTS_ONLY_SRC_ROOT", sources),
    )?;

    let finished = draft.path().join("sysroot");
    let folder = finished.join("lib/rustlib").join(platform);
    fs::create_dir_all(&folder)?;
    fs::rename(
        draft.path().join(platform).join("debug/deps"),
        folder.join("lib"),
    )?;
    Ok(fs::rename(finished, sysroot)?)
}
