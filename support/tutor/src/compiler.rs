//! Compiles exercises, by asking `xtask`.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, io};

use anyhow::{Context, Result, bail};
use warpwise_words::terminal::has_colours;

use crate::root;

pub enum Compiled {
    /// The PTX of each file, in order. It is empty where a file has no kernel.
    Modules(Vec<String>),
    /// What the compiler said.
    Rejected(String),
}

/// Compiles `files`, which share a folder, as one crate. `with_clippy` also makes warnings errors.
pub fn compile(files: &[PathBuf], with_clippy: bool) -> Result<Compiled> {
    let out = tempfile::tempdir()?;
    let colours: &str = match has_colours(&io::stdout()) {
        true => "always",
        false => "never",
    };
    let output = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
        .current_dir(root())
        .env("CARGO_TERM_COLOR", colours)
        .args(["xtask", "build-files", "--out"])
        .arg(out.path())
        .args(with_clippy.then_some("--clippy"))
        .args(files)
        .stdin(Stdio::null())
        // Here it tells of a long first build.
        .stdout(io::stderr())
        .output()
        .context("cannot run cargo")?;
    let messages = String::from_utf8_lossy(&output.stderr)
        .trim_end()
        .to_owned();
    match output.status.code() {
        Some(0) => Ok(Compiled::Modules(
            files.iter().map(|file| ptx_of(file, out.path())).collect(),
        )),
        Some(1) => Ok(Compiled::Rejected(messages)),
        _ => bail!("{}", messages.trim_start_matches("error: ")),
    }
}

fn ptx_of(file: &Path, out: &Path) -> String {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    fs::read_to_string(out.join(stem.replace('_', "-") + ".ptx")).unwrap_or_default()
}
