//! Compiles Rust files that belong to no crate, as modules of `support/kernel-frame`.

use std::fs;
use std::io::{self, Write};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use warpwise_build::internal::{Lints, Modules};
use warpwise_words::terminal::{colours_are_wanted, has_colours};

use crate::repo::Repo;

const FRAME: &str = "support/kernel-frame";
/// How cargo says that the fault lies in the files, and not in the tools.
const REJECTED: &str = "could not compile `learners-kernel`";

/// Where rustc lists the files of the frame's crate, below the GPU's build folder.
const RULE: &str = "nvptx64-nvidia-cuda/release/deps/learners_kernel.d";

pub struct Module {
    pub name: String,
    /// The whole path.
    pub file: PathBuf,
    pub attributes: &'static str,
}

/// What to tell the learner before `build`, if it will be slow.
pub fn excuse(repo: &Repo) -> Option<&'static str> {
    (!repo.target.gpu().join("nvptx64-nvidia-cuda").exists())
        .then_some("Building Rust's `core` for the GPU, which takes a minute the first time.")
}

/// One module for each of `files`, or `None` if the compiler rejects them. Its messages go to
/// standard error.
pub fn build(repo: &Repo, files: &[PathBuf], lints: Lints) -> Result<Option<Modules>> {
    let module = |file: &PathBuf| {
        let folder: PathBuf = dunce::canonicalize(Path::new(".").join(file).with_file_name(""))
            .with_context(|| format!("cannot find {}", file.display()))?;
        Ok(Module {
            name: file.file_stem().unwrap_or_default().display().to_string(),
            file: folder.join(file.file_name().unwrap_or_default()),
            attributes: "",
        })
    };
    let modules: Vec<Module> = files.iter().map(module).collect::<Result<_>>()?;
    Ok(build_modules(repo, &modules, lints)?.map(|(modules, _): (Modules, Vec<PathBuf>)| modules))
}

/// Also gives every file that the compiler read for them.
pub fn build_modules(
    repo: &Repo,
    modules: &[Module],
    lints: Lints,
) -> Result<Option<(Modules, Vec<PathBuf>)>> {
    let holds_all = |folder: &&Path| {
        modules
            .iter()
            .all(|one: &Module| one.file.starts_with(folder))
    };
    let folder: &Path = (modules
        .first()
        .and_then(|one: &Module| one.file.ancestors().skip(1).find(holds_all)))
    .context("there is no file to compile")?;
    // Among several, only a file that is at fault should be named.
    let quiet: &str = match lints {
        Lints::Rustc if modules.len() > 1 => "#[allow(warnings)]",
        _ => "",
    };
    // Its name is new each time, so cargo compiles again whatever the files' dates say.
    let mut list = tempfile::Builder::new().suffix(".rs").tempfile()?;
    for Module {
        name,
        file,
        attributes,
    } in modules
    {
        writeln!(
            list,
            "{quiet} {attributes} #[path = {file:?}] mod r#{name};"
        )?;
    }

    let has_clippy: bool = matches!(lints, Lints::Clippy);
    let mut builder = repo.builder(&repo.root.join(FRAME), folder, lints)?;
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
    if is_rejected {
        return Ok(None);
    }
    // The first two are the frame and the list.
    let mut sources: Vec<PathBuf> = sources_in(&repo.target.gpu().join(RULE))?.split_off(2);
    // Clippy also lists the manifest that it takes its settings from.
    sources.retain(|file: &PathBuf| !(has_clippy && file.ends_with("Cargo.toml")));
    Ok(Some((builder.built(&output)?.0, sources)))
}

/// Of rustc's rules for `make`, the empty ones each name a file that it read.
pub fn sources_in(rules: &Path) -> Result<Vec<PathBuf>> {
    let text: String =
        fs::read_to_string(rules).with_context(|| format!("cannot read {}", rules.display()))?;
    let lines = text.lines().filter(|line: &&str| !line.starts_with('#'));
    let names = lines.filter_map(|line: &str| line.strip_suffix(':'));
    Ok(names
        .map(|name: &str| name.replace("\\ ", " ").into())
        .collect())
}

/// Shortens the paths, and drops what cargo says about the frame.
pub fn for_the_learner(messages: &str, root: &Path) -> String {
    let root: String = format!("{}{MAIN_SEPARATOR}", root.display());
    let lines = messages.lines().take_while(|line| !line.contains(REJECTED));
    lines
        .map(|line: &str| line.replace(&root, "") + "\n")
        .collect()
}
