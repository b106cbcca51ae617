//! Keeps the PTX of the end-to-end tests' kernels in step with their sources.

use std::path::PathBuf;

use anyhow::{Result, bail};
use warpwise_build::internal::Lints;

use crate::originals;
use crate::ptx_folder::{self, Modules};
use crate::repo::Repo;

const CRATE: &str = "tests/kernels";
const C_SOURCES: &str = "tests/kernels/c";
/// The checker must say the same of these when nvcc inlines and optimises nothing.
const ALSO_FOR_DEBUGGING: [&str; 4] = ["garbage", "groups", "meetings", "signals"];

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
fn compile(repo: &Repo) -> Result<[(PathBuf, Modules); 3]> {
    let folder = repo.root.join(CRATE);
    let rust = repo.compile(&folder, Lints::Rustc)?;
    let mut c = Modules::new();
    for name in ptx_folder::read(&repo.root.join(C_SOURCES), "cu")?.into_keys() {
        let ptx = originals::compile(repo, C_SOURCES, &name)?;
        c.insert(name, ptx);
    }
    let mut debug: Modules = Modules::new();
    for name in ALSO_FOR_DEBUGGING {
        let ptx: String = originals::compile_with(repo, C_SOURCES, name, &["-G"])?;
        debug.insert(name.into(), without_sections(&ptx));
    }
    let all: [(&str, Modules); 3] = [("rust", rust), ("c", c), ("c-debug", debug)];
    Ok(all.map(|(name, modules): (&str, Modules)| (folder.join("ptx").join(name), modules)))
}

/// They are for a debugger, very long, and full of this machine's paths.
fn without_sections(ptx: &str) -> String {
    let code = ptx
        .lines()
        .take_while(|line: &&str| !line.trim_start().starts_with(".section"));
    code.filter(|line: &&str| !line.is_empty())
        .flat_map(|line: &str| [line, "\n"])
        .collect()
}
