//! The task that builds and checks the book. It gets the programs; `support/book` does the work.

mod mdbook;

use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Subcommand;

use crate::program;
use crate::repo::Repo;

#[derive(Subcommand)]
pub enum Task {
    /// Refresh the code, output and figures in docs/, and build the book into target/book/
    Book {
        /// Change no page, and fail if one has drifted, a link is broken or a lesson has no page
        #[arg(long)]
        check: bool,
    },
}

pub fn run(repo: &Repo, Task::Book { check }: Task) -> Result<ExitCode> {
    let mdbook = mdbook::find(repo)?;
    let warpwise = program::build(repo, "host", "warpwise")
        .context("the book shows what `warpwise` prints, and that does not build")?;
    let status = repo
        .cargo()
        .args(["run", "--package", "warpwise-book", "--quiet", "--"])
        .args([&repo.root, &warpwise, &mdbook, &repo.target.0.join("book")])
        .args(check.then_some("--check"))
        .status()?;
    Ok(if status.success() {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}
