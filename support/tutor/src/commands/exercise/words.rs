//! What a learner reads around a verdict.

use std::path::{Path, PathBuf};

use super::Tutor;
use crate::set::{Exercise, Kind, Language};
use crate::verdict::Verdict;
use crate::{root, shown};

impl Tutor<'_> {
    pub fn solution(&self, exercise: &Exercise) -> Option<String> {
        let file: PathBuf = exercise.solution_file(self.desk.language);
        file.exists().then(|| shown(&file))
    }

    pub fn in_words(&self, exercise: &Exercise, verdict: &Verdict) -> String {
        let Exercise {
            number,
            name,
            topic,
            ..
        }: &Exercise = exercise;
        let count: usize = self.desk.set.exercises.len();
        let heading: String = match *number as usize <= count {
            true => format!("Exercise {number} of {count}, {name}: {topic}"),
            false => format!("Exercise {number}, {name}: {topic}"),
        };
        let ending: String = match self.solution(exercise) {
            _ if !verdict.is_done() => self.advice(exercise, verdict),
            Some(solution) => format!("Done! Compare yours with {solution}."),
            None => "Done!".to_owned(),
        };
        format!("{heading}\n\n{}\n\n{ending}", verdict.message)
    }

    fn advice(&self, exercise: &Exercise, verdict: &Verdict) -> String {
        let file: String = shown(&self.desk.file(exercise));
        let mut advice: String =
            format!("Not done yet. Edit {file}, whose first lines set the task.");
        if let Some(lesson) = &exercise.lesson {
            let page: String = format!("docs/lessons/{lesson}.md");
            let lesson: &str = if root().join(&page).exists() {
                &page
            } else {
                lesson
            };
            advice += &format!("\nIts lesson: {lesson}");
        }
        if !exercise.version(self.desk.language).hints.is_empty() {
            advice += &format!("\nFor a hint: {} --hint", self.command(exercise));
        }
        if verdict.case.is_some() && exercise.kind != Kind::Program && !self.options.trace {
            advice += &format!(
                "\nTo step through that case: {} --trace",
                self.command(exercise)
            );
        }
        advice
    }

    /// The command that judges it, as it can be pasted.
    fn command(&self, exercise: &Exercise) -> String {
        let mut command: String = format!("cargo xtask exercise {}", exercise.name);
        if self.desk.language == Language::C {
            command += " --language c";
        }
        for (option, path) in [
            ("set", &self.options.set.set),
            ("folder", &self.options.folder),
        ] {
            if let Some(path) = path.as_deref().map(Path::to_string_lossy) {
                command += &format!(
                    " --{option} {}",
                    shlex::try_quote(&path).unwrap_or_default()
                );
            }
        }
        command
    }
}
