//! Compiles answers, many at a time where that cannot change a verdict.
//!
//! Starting a compiler costs several times what one small kernel does.

mod batch;
mod job;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Error, Result, anyhow};
use tempfile::TempDir;

use crate::answer::Answer;
use crate::cores::on_all_cores;
use crate::verdict::{Status, Verdict};
use job::{Job, Outcome, Products};

#[derive(Default)]
pub struct Compiler {
    /// Also makes warnings errors.
    pub with_clippy: bool,
    /// How long one run of a compiler may take. It must not have to build `core` in that time.
    pub patience: Option<Duration>,
}

/// An `Err` says why there is nothing to run.
pub type Compiled = Result<Built, Verdict>;

pub struct Built {
    /// Empty for a program, and for a file with no kernel.
    pub ptx: Arc<str>,
    /// The files that it was made from.
    pub sources: Vec<PathBuf>,
    /// Whether the PTX holds the kernels of other answers too.
    pub is_shared: bool,
    pub program: Option<Program>,
}

pub struct Program {
    pub warpwise: PathBuf,
    /// What to give `warpwise exec`.
    pub file: PathBuf,
    _folder: TempDir,
}

/// An answer, and its place among those that were asked for.
type Numbered<'a> = (usize, &'a Answer<'a>);

impl Compiler {
    /// An outer `Err` is the fault of the tools.
    pub fn compile_all(&self, answers: &[Answer]) -> Vec<Result<Compiled>> {
        let batches: Vec<Vec<Numbered>> = batch::plan(answers);
        let mut all: Vec<(usize, Result<Compiled>)> =
            (on_all_cores(&batches, |batch: &Vec<Numbered>| self.together(batch)).into_iter())
                .flatten()
                .collect();
        all.sort_by_key(|(index, _): &(usize, Result<Compiled>)| *index);
        (all.into_iter()
            .map(|(_, one): (usize, Result<Compiled>)| one))
        .collect()
    }

    pub fn compile(&self, answer: &Answer) -> Result<Compiled> {
        if let Some(refusal) = &answer.refusal {
            return Ok(Err(refusal.clone()));
        }
        let rejected = |why: String| Ok(Err(Status::CompileError.because(why)));
        let mut products: Products = match Job::new(self, &[answer])?.run()? {
            Outcome::Made(products) => products,
            Outcome::Rejected(why) => return rejected(why),
            Outcome::Stopped => {
                let seconds: u64 = self.patience.unwrap_or_default().as_secs();
                return rejected(format!("error: the compiler was stopped after {seconds} s"));
            }
        };
        if let Some(refusal) = answer.refuse_outsiders(&products.sources) {
            return Ok(Err(refusal));
        }
        Ok(Ok(Built {
            ptx: products.ptx_of(answer),
            program: products.program.take(),
            sources: products.sources,
            is_shared: false,
        }))
    }

    /// Only a success counts. Whoever is blamed for a failure is compiled alone, for the truth.
    fn together(&self, batch: &[Numbered]) -> Vec<(usize, Result<Compiled>)> {
        let alone = |&(index, answer): &Numbered| (index, self.compile(answer));
        if batch.len() < 2 {
            return batch.iter().map(alone).collect();
        }
        let answers: Vec<&Answer> = batch.iter().map(|(_, answer): &Numbered| *answer).collect();
        let outcome: Result<Outcome> = Job::new(self, &answers).and_then(Job::run);
        match outcome {
            Ok(Outcome::Made(products)) if products.sources.len() == batch.len() => {
                let built = |answer: &Answer| Built {
                    ptx: products.ptx_of(answer),
                    sources: vec![answer.file.clone()],
                    is_shared: true,
                    program: None,
                };
                let each = |&(index, answer): &Numbered| (index, Ok(Ok(built(answer))));
                batch.iter().map(each).collect()
            }
            Ok(Outcome::Rejected(why)) => {
                let (blamed, rest): (Vec<Numbered>, Vec<Numbered>) = (batch.iter())
                    .partition(|(_, answer): &&Numbered| why.contains(&answer.path()));
                let parts: Vec<&[Numbered]> = match blamed.is_empty() {
                    true => rest.chunks(rest.len().div_ceil(2)).collect(),
                    false => blamed.chunks(1).chain([&rest[..]]).collect(),
                };
                let each = |part: &[Numbered]| self.together(part);
                parts.into_iter().flat_map(each).collect()
            }
            // With no patience this is a learner's call, who needs to hear it only once.
            Err(why) if self.patience.is_none() => {
                let failure = || -> Error { anyhow!("{why:#}") };
                (batch
                    .iter()
                    .map(|&(index, _): &Numbered| (index, Err(failure()))))
                .collect()
            }
            _ => batch.iter().map(alone).collect(),
        }
    }
}
