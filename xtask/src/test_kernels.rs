//! Keeps the PTX of the end-to-end tests' kernels in step with their sources.

use std::path::PathBuf;

use anyhow::{Result, bail};
use warpwise_build::internal::Lints;

use crate::originals;
use crate::ptx_folder::{self, Modules};
use crate::repo::Repo;

const CRATE: &str = "tests/kernels";
const C_SOURCES: &str = "tests/kernels/c";

pub fn build(repo: &Repo) -> Result<()> {
    for (folder, modules) in compile(repo)? {
        ptx_folder::replace(&folder, &modules)?;
    }
    Ok(())
}

pub fn check(repo: &Repo) -> Result<()> {
    for (folder, modules) in compile(repo)? {
        if let Some(file) = ptx_folder::differences(&folder, &modules)?.first() {
            let file = file.display();
            bail!("a fresh build differs from {file}: run `cargo xtask build-test-ptx`");
        }
    }
    eprintln!("{CRATE}/ptx/ is what a fresh build gives");
    Ok(())
}

/// Each language's modules, and the folder that they belong in.
fn compile(repo: &Repo) -> Result<[(PathBuf, Modules); 2]> {
    let folder = repo.root.join(CRATE);
    let rust = repo.compile(&folder, Lints::Rustc)?;
    let mut c = Modules::new();
    for name in ptx_folder::read(&repo.root.join(C_SOURCES), "cu")?.into_keys() {
        let ptx = originals::compile(repo, C_SOURCES, &name)?;
        c.insert(name, ptx);
    }
    Ok([(folder.join("ptx/rust"), rust), (folder.join("ptx/c"), c)])
}
