//! The folder of a learner's own kernel: starting one, and compiling it.

use std::fs;
use std::io::ErrorKind;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, ValueEnum};
use warpwise_build::internal::Lints;

use super::{kernel_files, launch_file, say};
use crate::originals;
use crate::repo::Repo;

const DEFAULT_FOLDER: &str = "my-kernels";

#[derive(Clone, Copy, ValueEnum)]
pub enum Language {
    Rust,
    C,
}

impl Language {
    fn file(self) -> &'static str {
        match self {
            Self::Rust => "kernel.rs",
            Self::C => "kernel.cu",
        }
    }

    fn template(self) -> &'static str {
        match self {
            Self::Rust => include_str!("templates/kernel.rs"),
            Self::C => include_str!("templates/kernel.cu"),
        }
    }
}

#[derive(Args)]
pub struct OwnKernel {
    /// Letters, digits, - and _
    #[arg(value_parser = parse_name)]
    name: String,
    /// Where you keep your kernels [default: my-kernels]
    #[arg(long, value_name = "DIR")]
    folder: Option<PathBuf>,
}

impl OwnKernel {
    pub fn create(&self, repo: &Repo, language: Language) -> Result<()> {
        let folder = self.parent(repo)?.join(&self.name);
        let name = shown(repo, &folder);
        // Making the folder claims the name, so no file can be in the way after it.
        match fs::create_dir_all(self.parent(repo)?).map(|()| fs::create_dir(&folder)) {
            Ok(Ok(())) => {}
            Ok(Err(error)) if error.kind() == ErrorKind::AlreadyExists => {
                bail!("{name} exists already, and is left as it is: choose another name")
            }
            Ok(Err(error)) | Err(error) => bail!("cannot create {name}: {error}"),
        }
        for (file, text, purpose) in [
            (language.file(), language.template(), "the kernel"),
            (
                launch_file::NAME,
                launch_file::TEMPLATE,
                "its shape and its arguments",
            ),
        ] {
            let path = folder.join(file);
            let name = shown(repo, &path);
            fs::write(&path, text).with_context(|| format!("cannot write {name}"))?;
            say(format_args!("Wrote {name}: {purpose}"));
        }
        let same_folder = self
            .folder
            .as_ref()
            .map_or("", |_| " and the same --folder");
        let command = format!("cargo xtask try {}", self.name);
        say(format_args!("Run it with `{command}`{same_folder}."));
        Ok(())
    }

    /// The kernel's folder, which must exist.
    pub fn find(&self, repo: &Repo) -> Result<PathBuf> {
        let folder = self.parent(repo)?.join(&self.name);
        ensure!(
            folder.is_dir(),
            "there is no {}: start it with `cargo xtask new {}`",
            shown(repo, &folder),
            self.name
        );
        Ok(folder)
    }

    /// The kernel's PTX. The compiler's messages go to standard error.
    pub fn compile(&self, repo: &Repo) -> Result<String> {
        let folder = self.find(repo)?;
        let [rust, c] = [Language::Rust, Language::C].map(|one| folder.join(one.file()));
        match (rust.is_file(), c.is_file()) {
            (true, false) => {
                let failure = format!("cannot compile {}", shown(repo, &rust));
                if let Some(excuse) = kernel_files::excuse(repo) {
                    eprintln!("{excuse}");
                }
                let modules = kernel_files::build(repo, &[rust], Lints::Rustc)?;
                modules
                    .and_then(|all| all.into_values().next())
                    .context(failure)
            }
            (false, true) => {
                let parent = shown(repo, &self.parent(repo)?);
                originals::compile(repo, &parent, &format!("{}/kernel", self.name))
            }
            _ => bail!(
                "{} must hold either kernel.rs or kernel.cu",
                shown(repo, &folder)
            ),
        }
    }

    fn parent(&self, repo: &Repo) -> Result<PathBuf> {
        let default = repo.root.join(DEFAULT_FOLDER);
        Ok(path::absolute(self.folder.as_ref().unwrap_or(&default))?)
    }
}

/// A path from the repository's root, where it lies below that.
pub fn shown(repo: &Repo, path: &Path) -> String {
    let inside = path.strip_prefix(&repo.root).ok();
    let inside = inside.filter(|inside| inside.file_name().is_some());
    inside.unwrap_or(path).display().to_string()
}

fn parse_name(text: &str) -> Result<String, &'static str> {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    if text.starts_with(|c: char| c.is_ascii_alphanumeric()) && text.chars().all(is_allowed) {
        Ok(text.to_owned())
    } else {
        Err("a name has only letters, digits, - and _, and starts with a letter or a digit")
    }
}
