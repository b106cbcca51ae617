//! The folder of the learner's files. Nothing here changes or removes a file that exists.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::answer::Answer;
use crate::compiler::Compiler;
use crate::hand_in::HandIn;
use crate::judge::judge_all;
use crate::set::{Exercise, Language, Set};
use crate::verdict::{Status, Verdict};
use crate::{passes, shown};

pub struct Desk<'a> {
    pub set: &'a Set,
    pub language: Language,
    pub hand_in: HandIn<'a>,
    folder: PathBuf,
}

impl<'a> Desk<'a> {
    /// Leaves the folder as it is.
    pub fn open(set: &'a Set, language: Language, folder: &Path) -> Result<Self> {
        let found: io::Result<PathBuf> = fs::read_dir(folder).and_then(|_| folder.canonicalize());
        let folder: PathBuf = found.with_context(|| format!("cannot read {}", folder.display()))?;
        Ok(Self {
            hand_in: HandIn::search(set, &folder),
            ..Self::bare(set, language, folder)
        })
    }

    /// For a folder that is not there yet.
    pub fn bare(set: &'a Set, language: Language, folder: PathBuf) -> Self {
        Self {
            set,
            language,
            hand_in: HandIn::default(),
            folder,
        }
    }

    /// Gives the folder a fresh copy of each exercise that it lacks.
    pub fn stock(set: &'a Set, language: Language, folder: &Path) -> Result<Self> {
        let created: io::Result<()> = fs::create_dir_all(folder);
        created.with_context(|| format!("cannot create {}", folder.display()))?;
        for exercise in set.in_language(language) {
            let path: PathBuf = folder.join(exercise.file_name(language));
            let starter: &str = &exercise.version(language).starter;
            match File::create_new(&path) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(()),
                file => file.and_then(|mut file: File| file.write_all(starter.as_bytes())),
            }
            .with_context(|| format!("cannot write {}", shown(&path)))?;
        }
        Self::open(set, language, folder)
    }

    pub fn exercises(&self) -> impl Iterator<Item = &'a Exercise> {
        self.set.in_language(self.language)
    }

    pub fn file(&self, exercise: &Exercise) -> PathBuf {
        match self.hand_in.answer(exercise, self.language) {
            Some(answer) => answer.file.clone(),
            None => self.folder.join(exercise.file_name(self.language)),
        }
    }

    /// The file as it is now.
    pub fn answer(&self, exercise: &'a Exercise) -> Answer<'a> {
        Answer::read(exercise, self.language, &self.file(exercise), &self.folder)
    }

    /// Compiles the file and runs it, whatever is known of it.
    pub fn judge(&self, exercise: &'a Exercise) -> Result<Verdict> {
        Ok(self.judge_all(&[exercise])?.remove(0))
    }

    pub fn judge_all(&self, exercises: &[&'a Exercise]) -> Result<Vec<Verdict>> {
        let answers: Vec<Answer> = exercises
            .iter()
            .map(|one: &&Exercise| self.answer(one))
            .collect();
        let verdicts: Vec<Verdict> = judge_all(&answers, &Compiler::default())
            .into_iter()
            .collect::<Result<_>>()?;
        for (answer, verdict) in answers.iter().zip(&verdicts) {
            // After a save during the build, there is no knowing which text was compiled.
            if self.answer(answer.exercise).text == answer.text {
                passes::record(answer, verdict);
            }
        }
        Ok(verdicts)
    }

    /// The verdict on a file that needs no compiling, being untouched or just as it was at a pass.
    pub fn recall(&self, exercise: &'a Exercise) -> Option<Verdict> {
        let answer: Answer = self.answer(exercise);
        match answer.file.symlink_metadata().is_ok() && answer.is_started() {
            true => passes::recall(&answer),
            false => Some(Status::NotStarted.because("")),
        }
    }

    pub fn is_known_to_pass(&self, exercise: &'a Exercise) -> bool {
        self.recall(exercise).as_ref().is_some_and(Verdict::is_done)
    }
}
