//! Someone's file for an exercise.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use warpwise_harness::input::{read_bytes, read_text};

use crate::set::{Exercise, Language, MANIFEST};
use crate::shown;
use crate::verdict::{Status, Verdict};

const MOST_BYTES: usize = 1 << 20;

#[derive(Clone)]
pub struct Answer<'a> {
    pub exercise: &'a Exercise,
    pub language: Language,
    pub file: PathBuf,
    /// All that it may include lies below this, which has no link in its path.
    pub folder: PathBuf,
    /// In UTF-8, however it was saved.
    pub text: String,
    /// Why it is not to be compiled at all.
    pub refusal: Option<Verdict>,
}

impl<'a> Answer<'a> {
    pub fn read(exercise: &'a Exercise, language: Language, file: &Path, folder: &Path) -> Self {
        let mut answer: Self = Self {
            exercise,
            language,
            file: file.to_owned(),
            folder: folder.to_owned(),
            text: String::new(),
            refusal: None,
        };
        answer.refusal = answer.refuse_outsiders(&[file.to_owned()]);
        if answer.refusal.is_none() {
            match text_of(file) {
                Ok(text) => answer.text = text,
                Err(why) => {
                    answer.refusal = Some(Status::CompileError.because(format!("error: {why:#}")))
                }
            }
        }
        answer
    }

    /// One of the exercise's own files: a starter, a solution or a dodge.
    pub fn shipped(exercise: &'a Exercise, language: Language, file: &Path) -> Self {
        Self::read(exercise, language, file, &exercise.folder)
    }

    pub fn path(&self) -> String {
        shown(&self.file)
    }

    /// Whether it is more than the starter, as any editor would save that.
    pub fn is_started(&self) -> bool {
        let lines = |text: &str| {
            let lines = text.trim_start_matches('\u{feff}').trim_end().lines();
            Vec::from_iter(lines.map(str::trim_end)).join("\n")
        };
        lines(&self.text) != lines(&self.exercise.version(self.language).starter)
    }

    /// `sources` are the files that the compiler read for it.
    pub fn refuse_outsiders(&self, sources: &[PathBuf]) -> Option<Verdict> {
        let real = |file: &PathBuf| file.canonicalize().unwrap_or(file.clone());
        let outsider: PathBuf =
            (sources.iter().map(real)).find(|file: &PathBuf| !self.owns(file))?;
        Some(Status::OutsideFile.because(format!(
            "error[outside-file]: {} takes in {}, which is not the work of this folder\n\
             help: an answer may include only your own files, in {}",
            self.path(),
            shown(&outsider),
            shown(&self.folder)
        )))
    }

    /// A learner's folder may hold the set, as `exercises/` does, and the solutions with it.
    fn owns(&self, file: &Path) -> bool {
        let mut between =
            (file.ancestors().skip(1)).take_while(|above: &&Path| *above != self.folder);
        file.starts_with(&self.folder) && !between.any(|above: &Path| above.join(MANIFEST).exists())
    }
}

pub fn text_of(file: &Path) -> Result<String> {
    // Opening a pipe would wait for ever.
    let is_special: bool = fs::metadata(file).is_ok_and(|about: fs::Metadata| !about.is_file());
    ensure!(!is_special, "{} is no ordinary file", shown(file));
    match String::from_utf8(read_bytes(file, MOST_BYTES)?) {
        Ok(text) if !text.contains('\0') => Ok(text),
        _ => read_text(file, MOST_BYTES),
    }
}
