//! Compiles Rust files that belong to no crate, as modules of `support/kernel-frame`.

use std::io::{self, Write};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use warpwise_build::internal::{Lints, Modules};
use warpwise_words::terminal::{colours_are_wanted, has_colours};

use crate::repo::Repo;

const FRAME: &str = "support/kernel-frame";
/// How cargo says that the fault lies in the files, and not in the tools.
const REJECTED: &str = "could not compile `learners-kernel`";

/// What to tell the learner before `build`, if it will be slow.
pub fn excuse(repo: &Repo) -> Option<&'static str> {
    (!repo.target.gpu().join("nvptx64-nvidia-cuda").exists())
        .then_some("Building Rust's `core` for the GPU, which takes a minute the first time.")
}

/// One module for each of `files`, which share a folder, or `None` if the compiler rejects them.
/// Its messages go to standard error.
pub fn build(repo: &Repo, files: &[PathBuf], lints: Lints) -> Result<Option<Modules>> {
    let folder = files.first().and_then(|file| file.parent());
    let folder = folder.context("there is no file to compile")?;
    let folder = dunce::canonicalize(Path::new(".").join(folder))
        .with_context(|| format!("cannot find {}", folder.display()))?;

    // Its name is new each time, so cargo compiles again whatever the files' dates say.
    let mut list = tempfile::Builder::new().suffix(".rs").tempfile()?;
    for file in files {
        let path = folder.join(file.file_name().unwrap_or_default());
        let module = path.file_stem().unwrap_or_default().display();
        writeln!(list, "#[path = {path:?}] mod {module};")?;
    }

    let mut builder = repo.builder(&repo.root.join(FRAME), &folder, lints)?;
    let command = &mut builder.command;
    command.env("WARPWISE_MODULES", list.path());
    command.env("CARGO_TERM_QUIET", "true");
    if has_colours(&io::stderr()) {
        command.env("CARGO_TERM_COLOR", "always");
    } else if !colours_are_wanted() {
        command.env("CARGO_TERM_COLOR", "never");
    }
    let output = command.output().context("cannot run cuda_builder")?;
    let messages = String::from_utf8_lossy(&output.stderr);
    let is_rejected = messages.contains(REJECTED);
    ensure!(
        output.status.success() || is_rejected,
        "the tools that compile kernels failed:\n{}",
        messages.trim_end()
    );
    eprint!("{}", for_the_learner(&messages, &repo.root));
    (!is_rejected)
        .then(|| Ok(builder.built(&output)?.0))
        .transpose()
}

/// Shortens the paths, and drops what cargo says about the frame.
fn for_the_learner(messages: &str, root: &Path) -> String {
    let root: String = format!("{}{MAIN_SEPARATOR}", root.display());
    let lines = messages.lines().take_while(|line| !line.contains(REJECTED));
    lines
        .map(|line: &str| line.replace(&root, "") + "\n")
        .collect()
}
