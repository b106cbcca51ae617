//! The other programs of this workspace, to which tasks hand their work.

use std::env;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::Stdio;

use anyhow::{Context, Result, ensure};

use crate::repo::Repo;

/// Tests name a built program in this, where cargo would build it again with other features.
pub const PREBUILT: &str = "WARPWISE_BIN";

/// Brings the program up to date, in silence if it is so already, and returns its path.
pub fn build(repo: &Repo, package: &str, name: &str) -> Result<PathBuf> {
    if let Some(program) = env::var_os(PREBUILT) {
        return Ok(program.into());
    }
    let mut cargo = repo
        .cargo()
        .args(["build", "--package", package, "--bin", name])
        .stderr(Stdio::piped())
        .spawn()
        .context("cannot run cargo")?;
    let messages = BufReader::new(cargo.stderr.take().context("cannot hear cargo")?);
    for line in messages.lines().map_while(Result::ok) {
        if !line.contains("Finished") {
            eprintln!("{line}");
        }
    }
    ensure!(cargo.wait()?.success(), "cannot build `{name}`");
    let file = format!("{name}{}", env::consts::EXE_SUFFIX);
    Ok(env::current_exe()?.with_file_name(file))
}
