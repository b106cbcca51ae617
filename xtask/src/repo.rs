//! Where things are.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, path};

use anyhow::{Context, Result};
use warpwise_build::internal::{Builder, Lints, Modules, Target};

pub struct Repo {
    pub root: PathBuf,
    pub target: Target,
}

impl Repo {
    pub fn find() -> Result<Self> {
        // Cargo's value at run time is right even if the checkout has moved since the build.
        let xtask = env::var_os("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into());
        let root = Path::new(&xtask)
            .parent()
            .context("xtask is outside the repository")?;
        // On Windows the standard library's form, `\\?\C:\…`, breaks every path with a `/` in it.
        let root =
            dunce::canonicalize(root).with_context(|| format!("cannot find {}", root.display()))?;
        let target =
            env::var_os("CARGO_TARGET_DIR").map_or(Ok(root.join("target")), path::absolute)?;
        Ok(Self {
            root,
            target: Target(target),
        })
    }

    /// The cargo that started this program, to be run at the root.
    pub fn cargo(&self) -> Command {
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo.current_dir(&self.root);
        cargo
    }

    pub fn kernels(&self) -> PathBuf {
        self.root.join("kernels-gpu")
    }

    pub fn ptx(&self) -> PathBuf {
        self.root.join("ptx")
    }

    /// The kernel crate in `folder`.
    pub fn compile(&self, folder: &Path, lints: Lints) -> Result<Modules> {
        let folder: PathBuf = Builder::crate_in(folder)?;
        Ok(self.builder(&folder, &folder, lints)?.run()?.0)
    }

    /// The PTX names a file of the repository by its path from the root.
    pub fn builder(&self, folder: &Path, own_sources: &Path, lints: Lints) -> Result<Builder> {
        let is_inside: bool = own_sources.starts_with(&self.root);
        let source_root: &Path = if is_inside { &self.root } else { own_sources };
        Builder::new(&self.target, folder, own_sources, source_root, lints)
    }
}
