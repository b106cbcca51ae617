//! One exercise.
//!
//! Learners keep their files across releases, so its name, number and parameters never change.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::OnceLock;

use anyhow::{Context, Result};
use serde::Deserialize;
use warpwise_values::Array;

use super::{Argument, Case, Language, Launch, Record, Role};
use crate::verdict::Status;

pub struct Exercise {
    /// That of its folder, such as `tree-sum`.
    pub name: String,
    pub folder: PathBuf,
    pub number: u32,
    pub kind: Kind,
    /// A word or two, such as "mend".
    pub task: String,
    pub topic: String,
    pub lesson: Option<String>,
    /// The checker's notes that fail this exercise.
    pub fails_on: Vec<Status>,
    pub(super) versions: BTreeMap<Language, Version>,
    /// The plainest first, since the first that fails is the one to be shown.
    pub cases: Vec<Case>,
    /// Read when it is first needed.
    pub(super) record: OnceLock<Record>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    #[default]
    Kernel,
    /// A kernel in Rust with no `unsafe`.
    SafeKernel,
    /// Host code, with its `main`.
    Program,
}

/// What differs between the languages.
pub struct Version {
    pub starter: String,
    /// `None` takes any failure.
    pub starter_status: Option<Status>,
    /// From a nudge to most of the answer.
    pub hints: Vec<String>,
    pub dodges: Vec<Dodge>,
}

/// A cheap answer, which must fail.
pub struct Dodge {
    pub file: PathBuf,
    pub status: Status,
}

impl Exercise {
    /// The kernel's name, which is also that of the learner's file.
    pub fn kernel(&self) -> String {
        self.name.replace('-', "_")
    }

    pub fn file_name(&self, language: Language) -> String {
        format!("{}.{}", self.kernel(), language.extension())
    }

    pub fn has(&self, language: Language) -> bool {
        self.versions.contains_key(&language)
    }

    pub fn languages(&self) -> impl Iterator<Item = Language> {
        self.versions.keys().copied()
    }

    /// # Panics
    /// Unless it has that language.
    pub fn version(&self, language: Language) -> &Version {
        &self.versions[&language]
    }

    pub fn starter_file(&self, language: Language) -> PathBuf {
        (self.folder.join("starter")).with_extension(language.extension())
    }

    /// A teacher may have kept it back.
    pub fn solution_file(&self, language: Language) -> PathBuf {
        (self.folder.join("solution")).with_extension(language.extension())
    }

    /// The kernels that a program in Rust is given.
    pub fn kernels_file(&self) -> PathBuf {
        self.folder.join("kernels.rs")
    }

    /// The index of the case whose counters a verdict keeps: the last with goals, or else the last.
    pub fn measured_case(&self) -> usize {
        let has_goals = |case: &Case| !case.goals.is_empty();
        (self.cases.iter().rposition(has_goals)).unwrap_or(self.cases.len() - 1)
    }

    /// What a buffer must hold after the launch. `None` accepts anything.
    pub fn expected(&self, case: &Case, argument: &Argument) -> Result<Option<Vec<u8>>> {
        let unknown = || {
            let (place, name): (&str, &str) = (&case.place, &argument.parameter.name);
            format!(
                "{place}nothing says what `{name}` must hold: `expect` it, or run `cargo xtask prove` with --record"
            )
        };
        let array: Option<&Array> =
            match (argument.parameter.role, &argument.expected, case.launch()) {
                (Role::Scratch, ..) | (.., None) => None,
                (Role::Input, ..) => argument.array(),
                (_, Some(expected), _) => Some(expected),
                (_, None, Some(launch)) => {
                    Some(self.record()?.get(launch, argument).with_context(unknown)?)
                }
            };
        Ok(array.and_then(Array::to_bytes))
    }

    /// Fails unless the record has all that the cases leave to it.
    pub fn check_record(&self) -> Result<()> {
        for case in &self.cases {
            for output in case.launch().into_iter().flat_map(Launch::recorded) {
                self.expected(case, output)?;
            }
        }
        Ok(())
    }

    pub fn record(&self) -> Result<&Record> {
        if let Some(record) = self.record.get() {
            return Ok(record);
        }
        let record: Record = Record::read(&self.folder)?;
        Ok(self.record.get_or_init(|| record))
    }

    /// Puts `record` in the place of the stored one, which must not have been asked for yet.
    pub fn adopt(&self, record: Record) {
        self.record.get_or_init(|| record);
    }
}
