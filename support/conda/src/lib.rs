//! Fetches from conda-forge what is not installed.

use std::borrow::Cow;
use std::env::consts::EXE_SUFFIX;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use anyhow::{Context, Result, bail, ensure};

pub const CLIENTS: [&str; 3] = ["micromamba", "mamba", "conda"];

/// Written last, so that an interrupted fetch is started again.
const FINISHED: &str = "fetched";

pub fn is_fetched(environment: &Path) -> bool {
    environment.join(FINISHED).exists()
}

/// The first of the clients that is installed.
pub fn client() -> Option<String> {
    // On Windows some are scripts, which are found only by their whole name.
    let endings: &[&str] = if cfg!(windows) { &["", ".bat"] } else { &[""] };
    let mut names = (CLIENTS.iter()).flat_map(|client| {
        endings
            .iter()
            .map(move |ending| format!("{client}{ending}"))
    });
    names.find(|name: &String| Command::new(name).arg("--version").output().is_ok())
}

/// A program of a fetched package.
pub fn program(environment: &Path, name: &str) -> PathBuf {
    let folder: &str = if cfg!(windows) { "Library/bin" } else { "bin" };
    environment.join(folder).join(format!("{name}{EXE_SUFFIX}"))
}

/// Creates `environment` with these packages, unless that is done.
pub fn fetch(environment: &Path, packages: &[&str]) -> Result<()> {
    let parent: &Path = environment
        .parent()
        .context("a conda environment needs a parent folder")?;
    fs::create_dir_all(parent).with_context(|| format!("cannot create {}", parent.display()))?;
    let lock: File = File::create(parent.join("fetch.lock"))?;
    lock.lock()?;
    if is_fetched(environment) {
        return Ok(());
    }

    let Some(client) = client() else {
        bail!(
            "install one of {}, with which it is fetched from conda-forge",
            CLIENTS.join(", ")
        );
    };
    if environment.exists() {
        fs::remove_dir_all(environment)?;
    }
    eprintln!(
        "fetching {} from conda-forge with {client}",
        environment.display()
    );
    let output: Output = Command::new(&client)
        .args([
            "create",
            "--yes",
            "--quiet",
            "--override-channels",
            "--channel",
            "conda-forge",
        ])
        .arg("--prefix")
        .arg(environment)
        .args(packages)
        .output()?;
    let log: Cow<'_, str> = String::from_utf8_lossy(&output.stderr);
    ensure!(
        output.status.success(),
        "`{client} create {}` failed:\n{log}",
        packages.join(" ")
    );
    Ok(fs::write(environment.join(FINISHED), "")?)
}
