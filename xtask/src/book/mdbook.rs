//! mdBook: the installed one, or else conda-forge's.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use warpwise_build::internal::conda;

use crate::repo::Repo;

/// Other series differ in their settings and in the HTML that our style sheet relies on.
const SERIES: &str = "0.5.";
const VERSION: &str = "0.5.2";

pub fn find(repo: &Repo) -> Result<PathBuf> {
    let installed = Command::new("mdbook").arg("--version").output();
    if installed.is_ok_and(|it| {
        it.stdout
            .starts_with(format!("mdbook v{SERIES}").as_bytes())
    }) {
        return Ok("mdbook".into());
    }
    let environment = repo.target.tool(&format!("mdbook-{VERSION}"));
    conda::fetch(&environment, &[&format!("mdbook={VERSION}")]).with_context(|| {
        format!(
            "the book needs mdBook {SERIES}x. \
             Run `cargo install mdbook --version {VERSION} --locked`, or mend this"
        )
    })?;
    Ok(conda::program(&environment, "mdbook"))
}
