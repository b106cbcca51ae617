//! Keeps `ptx/` in step with the kernels of both languages.

use anyhow::{Result, ensure};
use warpwise_build::internal::Lints;
use warpwise_ptx_stamp::{Stamp, stale};

use crate::repo::Repo;
use crate::{originals, ptx_folder};

const REMEDY: &str = "run `cargo xtask build-ptx`";

/// Writes nothing until everything has compiled.
pub fn build(repo: &Repo) -> Result<()> {
    let stamp = Stamp::take(&repo.root)?;
    let (rust_folder, c_folder) = (repo.ptx().join("rust"), repo.ptx().join("c"));

    let rust = repo.compile(&repo.kernels(), Lints::Rustc)?;
    let c = originals::still_fresh(ptx_folder::read(&c_folder, "ptx")?, &stale(&repo.root)?);
    let c = originals::build(repo, c)?;

    ptx_folder::replace(&rust_folder, &rust)?;
    ptx_folder::replace(&c_folder, &c)?;
    stamp.record(&repo.root)?;
    eprintln!(
        "ptx/ is up to date: {} Rust and {} C modules",
        rust.len(),
        c.len()
    );
    Ok(())
}

pub fn check(repo: &Repo) -> Result<()> {
    let stale = stale(&repo.root)?;
    ensure!(
        stale.is_empty(),
        "ptx/ is older than {}: {REMEDY}",
        stale.join(", ")
    );

    let rust = repo.compile(&repo.kernels(), Lints::Rustc)?;
    let c = originals::build(repo, Default::default())?;
    let rust = ptx_folder::differences(&repo.ptx().join("rust"), &rust)?;
    let c = ptx_folder::differences(&repo.ptx().join("c"), &c)?;

    let files: Vec<_> = rust
        .iter()
        .chain(&c)
        .map(|file| file.display().to_string())
        .collect();
    ensure!(
        files.is_empty(),
        "a fresh build differs from {}: delete that, and {REMEDY}",
        files.join(", ")
    );
    eprintln!("ptx/ is what a fresh build gives");
    Ok(())
}
