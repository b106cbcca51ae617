//! One run of a compiler, by asking `xtask`.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Output, Stdio};
use std::sync::Arc;
use std::time::Duration;
use std::{env, fs, io};

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::{Value, json};
use tempfile::TempDir;
use warpwise_words::terminal::has_colours;

use super::{Compiler, Program};
use crate::answer::Answer;
use crate::limited::{self, Ended};
use crate::root;
use crate::set::{Kind, Language};

/// It points into the file of ours that forbids `unsafe`, which is gone by the time it is read.
const LINT_NOTE: &str = "the lint level is defined here";
const TOOLS_FAILED: i32 = 2;

pub struct Job {
    folder: TempDir,
    language: Language,
    patience: Option<Duration>,
    /// A file that is compiled in the place of another, and that other.
    copy: Option<(PathBuf, PathBuf)>,
}

pub enum Outcome {
    Made(Products),
    /// What the compiler said.
    Rejected(String),
    Stopped,
}

#[derive(Default)]
pub struct Products {
    modules: BTreeMap<String, Arc<str>>,
    pub sources: Vec<PathBuf>,
    pub program: Option<Program>,
}

#[derive(Deserialize)]
struct Reply {
    modules: BTreeMap<String, String>,
    sources: Vec<PathBuf>,
    warpwise: Option<PathBuf>,
    program: Option<PathBuf>,
}

impl Products {
    /// C gives one module for all, which has no name.
    pub fn ptx_of(&self, answer: &Answer) -> Arc<str> {
        let own: Option<&Arc<str>> = self.modules.get(&answer.exercise.name);
        own.or(self.modules.get("")).cloned().unwrap_or_default()
    }
}

/// The compilers take only UTF-8, in a file and in its path.
pub fn needs_copy(answer: &Answer) -> bool {
    let is_as_saved: bool =
        fs::read(&answer.file).is_ok_and(|bytes: Vec<u8>| bytes == answer.text.as_bytes());
    !is_as_saved || answer.file.to_str().is_none()
}

impl Job {
    /// The answers have one language. A program, or a file that needs a copy, comes alone.
    pub fn new(compiler: &Compiler, answers: &[&Answer]) -> Result<Self> {
        let (first, folder): (&Answer, TempDir) = (answers[0], tempfile::tempdir()?);
        let mut copy: Option<(PathBuf, PathBuf)> = None;
        if answers.len() == 1 && needs_copy(first) {
            let own: PathBuf = folder.path().canonicalize()?.join("copy");
            let file: PathBuf = own.join(first.file.file_name().unwrap_or_default());
            fs::create_dir(own).and_then(|()| fs::write(&file, &first.text))?;
            copy = Some((file, first.file.clone()));
        }
        let entry = |answer: &&Answer| {
            let path: &Path = copy
                .as_ref()
                .map_or(&answer.file, |(file, _): &(PathBuf, PathBuf)| file);
            json!({
                "name": answer.exercise.kernel(),
                "path": path.to_string_lossy(),
                "is_safe": answer.exercise.kind == Kind::SafeKernel,
            })
        };
        let request: Value = json!({
            "is_rust": first.language == Language::Rust,
            "is_program": first.exercise.kind == Kind::Program,
            "with_clippy": compiler.with_clippy,
            "kernels": first.exercise.kernels_file().to_string_lossy(),
            "files": Vec::from_iter(answers.iter().map(entry)),
        });
        fs::write(folder.path().join("request.json"), request.to_string())?;
        Ok(Self {
            folder,
            language: first.language,
            patience: compiler.patience,
            copy,
        })
    }

    pub fn run(self) -> Result<Outcome> {
        let call = || self.call_xtask().context("cannot run xtask");
        let mut ended: Ended = call()?;
        // `xtask` starts itself again, which fails if `cargo test` has replaced it meanwhile.
        if ended.status.and_then(|status: ExitStatus| status.code()) == Some(TOOLS_FAILED) {
            ended = call()?;
        }
        let Ended { status, stderr, .. }: Ended = ended;
        let mut messages: String = without_lint_notes(stderr.trim_end());
        if let Some((copy, file)) = &self.copy {
            messages = messages.replace(&*copy.to_string_lossy(), &crate::shown(file));
        }
        Ok(match status.map(|status: ExitStatus| status.code()) {
            None => Outcome::Stopped,
            Some(Some(0)) => Outcome::Made(self.products()?),
            // The linker refuses a crate with no kernel at all, which the judge explains better.
            Some(Some(1)) if messages.contains("has no function marked `#[kernel]`") => {
                Outcome::Made(Products::default())
            }
            Some(Some(1)) => Outcome::Rejected(messages),
            _ => bail!("{}", messages.trim_start_matches("error: ")),
        })
    }

    fn call_xtask(&self) -> io::Result<Ended> {
        // `xtask` names itself to the tutor, which saves asking cargo each time.
        let mut xtask: Command =
            env::var_os("WARPWISE_XTASK").map_or_else(through_cargo, Command::new);
        xtask
            .current_dir(root())
            .arg("build-answers")
            .arg(self.folder.path());
        let colours: &str = if has_colours(&io::stdout()) {
            "always"
        } else {
            "never"
        };
        xtask.env("CARGO_TERM_COLOR", colours);
        if let Some(patience) = self.patience {
            let is_rust: bool = self.language == Language::Rust;
            let _turn: Option<File> = is_rust.then(wait_for_turn).transpose()?;
            return limited::run(&mut xtask, patience);
        }
        // On its standard output it tells of a long first build.
        let output: Output = xtask.stdin(Stdio::null()).stdout(io::stderr()).output()?;
        Ok(Ended {
            status: Some(output.status),
            stdout: String::new(),
            stderr: String::from_utf8_lossy(&output.stderr).into(),
        })
    }

    fn products(self) -> Result<Products> {
        let reply: Reply =
            serde_json::from_slice(&fs::read(self.folder.path().join("reply.json"))?)?;
        let original = |source: PathBuf| match &self.copy {
            Some((copy, file)) if *copy == source => file.clone(),
            _ => source,
        };
        let share = |(name, ptx): (String, String)| (name, ptx.into());
        Ok(Products {
            modules: reply.modules.into_iter().map(share).collect(),
            sources: reply.sources.into_iter().map(original).collect(),
            program: (reply.warpwise.zip(reply.program)).map(
                |(warpwise, file): (PathBuf, PathBuf)| Program {
                    warpwise,
                    file,
                    _folder: self.folder,
                },
            ),
        })
    }
}

/// Rust is built in one folder. Waiting for another job, even another command's, must not use up
/// this one's patience.
fn wait_for_turn() -> io::Result<File> {
    let turn: File = File::create(env::current_exe()?.with_file_name("tutor.lock"))?;
    turn.lock()?;
    Ok(turn)
}

fn without_lint_notes(messages: &str) -> String {
    let shorten = |message: &str| {
        let lines = message.lines();
        Vec::from_iter(lines.take_while(|line: &&str| !line.contains(LINT_NOTE))).join("\n")
    };
    Vec::from_iter(messages.split("\n\n").map(shorten)).join("\n\n")
}

fn through_cargo() -> Command {
    let mut cargo: Command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.arg("xtask");
    cargo
}
