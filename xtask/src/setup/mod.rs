//! The tasks that check a machine and package the program.

mod dist;
mod doctor;
mod packages;
mod platforms;
mod project;

use std::process::{Command, ExitCode, Stdio};

use anyhow::{Context, Result, ensure};
use clap::Subcommand;

use crate::repo::Repo;

#[derive(Subcommand)]
pub enum Task {
    /// Report what this machine has for running and building kernels, and remedies for the rest
    Doctor,
    /// Pack `warpwise` for this platform into an archive in target/dist/
    Dist,
    /// Run every lesson from `cargo install --git`, and from the archive of `dist`; build a new project
    CheckPackages,
    /// Type-check `warpwise` and `xtask` for Windows and macOS
    CheckPlatforms,
}

pub fn run(repo: &Repo, task: Task) -> Result<ExitCode> {
    match task {
        Task::Doctor => return doctor::report(repo),
        Task::Dist => println!("{}", dist::pack(repo, &repo.target.0, &[])?.display()),
        Task::CheckPackages => packages::check(repo)?,
        Task::CheckPlatforms => platforms::check(repo)?,
    }
    Ok(ExitCode::SUCCESS)
}

/// What `command` prints, if it succeeds. Its own messages go straight to the user.
fn output_of(command: &mut Command) -> Result<String> {
    let words = [command.get_program()]
        .into_iter()
        .chain(command.get_args());
    let words: Vec<_> = words.map(|word| word.to_string_lossy()).collect();
    let line = words.join(" ");
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.with_context(|| format!("cannot run `{line}`"))?;
    ensure!(output.status.success(), "`{line}` failed");
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
