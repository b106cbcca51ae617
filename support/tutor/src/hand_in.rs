//! Finds the answers in a folder, however they are named and wherever they lie in it.

use std::collections::{BTreeMap, VecDeque};
use std::fs::{self, DirEntry};
use std::path::{Path, PathBuf};

use warpwise_words::{counted, grouped, one_line};

use crate::answer::Answer;
use crate::set::{Exercise, Language, MANIFEST, Set};

const DEEPEST: usize = 6;
const MOST_ENTRIES: usize = 20_000;
const MOST_NAMED: usize = 5;
/// What may be work, or hold some.
const WORTH_A_REMARK: [&str; 11] = [
    "rs", "cu", "c", "cc", "cpp", "zip", "7z", "rar", "tar", "gz", "tgz",
];

#[derive(Default)]
pub struct HandIn<'a> {
    /// By the exercise's number.
    answers: BTreeMap<(u32, Language), Answer<'a>>,
    /// Work on an exercise for which another file is judged.
    pub rivals: Vec<PathBuf>,
    /// What looks like work, but on no exercise that can be told.
    strays: Vec<PathBuf>,
    troubles: Vec<String>,
    folder: PathBuf,
}

impl<'a> HandIn<'a> {
    /// `folder` has no link in its path.
    pub fn search(set: &'a Set, folder: &Path) -> Self {
        Self::search_to(DEEPEST, set, folder)
    }

    /// Only the files that lie in `folder` itself.
    pub fn loose(set: &'a Set, folder: &Path) -> Self {
        Self::search_to(0, set, folder)
    }

    fn search_to(deepest: usize, set: &'a Set, folder: &Path) -> Self {
        let mut found: Self = Self {
            folder: folder.to_owned(),
            ..Self::default()
        };
        let mut waiting: VecDeque<(PathBuf, usize)> = [(folder.to_owned(), 0)].into();
        let mut room: usize = MOST_ENTRIES;
        while let Some((here, depth)) = waiting.pop_front() {
            let mut entries: Vec<DirEntry> = match fs::read_dir(&here) {
                Ok(entries) => entries.flatten().take(room).collect(),
                Err(why) => {
                    found
                        .troubles
                        .push(format!("cannot read {}: {why}", found.name_of(&here)));
                    continue;
                }
            };
            entries.sort_by_key(DirEntry::file_name);
            room -= entries.len();
            for path in entries
                .iter()
                .map(DirEntry::path)
                .filter(|path: &PathBuf| !is_clutter(path))
            {
                match (path.is_dir(), path.is_symlink()) {
                    (false, _) => found.consider(set, &path),
                    (true, _) if deepest == 0 => {}
                    (true, false) if depth < deepest => waiting.push_back((path, depth + 1)),
                    (true, _) => {
                        let name: String = found.name_of(&path);
                        (found.troubles).push(format!(
                            "{name} is a link or lies too deep, and was not searched"
                        ));
                    }
                }
            }
            if room == 0 {
                (found.troubles).push(format!(
                    "only the first {} files were looked at",
                    grouped(MOST_ENTRIES)
                ));
                break;
            }
        }
        found
    }

    fn consider(&mut self, set: &'a Set, file: &Path) {
        let stem: String = plain(&file.file_stem().unwrap_or_default().to_string_lossy());
        let exercise: Option<&Exercise> = set
            .exercises
            .iter()
            .find(|one: &&Exercise| plain(&one.name) == stem);
        match exercise.zip(Language::of_file(file)) {
            Some((exercise, language)) if exercise.has(language) => {
                self.offer(Answer::read(exercise, language, file, &self.folder))
            }
            _ => {
                let is_named = |one: &Exercise| stem.contains(&plain(&one.name));
                let has_ending = |ending: &str| {
                    file.extension()
                        .unwrap_or_default()
                        .eq_ignore_ascii_case(ending)
                };
                if set.exercises.iter().any(is_named) || WORTH_A_REMARK.into_iter().any(has_ending)
                {
                    self.strays.push(file.to_owned());
                }
            }
        }
    }

    /// The file nearest the top counts. Beside each other, work beats a starter, and then the
    /// proper name another.
    fn offer(&mut self, answer: Answer<'a>) {
        let rank = |one: &Answer| {
            let is_proper: bool = one.file.ends_with(one.exercise.file_name(one.language));
            (one.file.components().count(), !one.is_started(), !is_proper)
        };
        let key: (u32, Language) = (answer.exercise.number, answer.language);
        let loser: Option<Answer> = match self.answers.get(&key) {
            Some(earlier) if rank(earlier) <= rank(&answer) => Some(answer),
            _ => self.answers.insert(key, answer),
        };
        self.rivals
            .extend(loser.filter(Answer::is_started).map(|one: Answer| one.file));
    }

    pub fn answer(&self, exercise: &Exercise, language: Language) -> Option<&Answer<'a>> {
        self.answers.get(&(exercise.number, language))
    }

    pub fn answers(&self) -> impl Iterator<Item = &Answer<'a>> {
        self.answers.values()
    }

    /// All that was passed over, so that nothing is "not started" in silence.
    pub fn notes(&self) -> Vec<String> {
        let mut notes: Vec<String> = self.troubles.iter().take(MOST_NAMED).cloned().collect();
        notes.extend(self.passed_over(
            &self.strays,
            "an answer is a .rs or .cu file with the name of an exercise in that language",
        ));
        notes.extend(self.passed_over(&self.rivals, "another file is there for the same exercise"));
        notes
    }

    pub fn passed_over(&self, files: &[PathBuf], reason: &str) -> Option<String> {
        let named = files
            .iter()
            .take(MOST_NAMED)
            .map(|file: &PathBuf| self.name_of(file));
        let mut names: String = Vec::from_iter(named).join(", ");
        if files.len() > MOST_NAMED {
            names += &format!(
                " and {}",
                counted((files.len() - MOST_NAMED) as u64, "more file")
            );
        }
        (!files.is_empty()).then(|| format!("not judged, since {reason}: {names}"))
    }

    fn name_of(&self, path: &Path) -> String {
        let inside: &Path = path.strip_prefix(&self.folder).unwrap_or(path);
        one_line(&inside.display().to_string())
    }
}

/// `First-Index` and `first_index` are the same.
fn plain(name: &str) -> String {
    let letters = name.chars().filter(|c: &char| c.is_alphanumeric());
    letters.flat_map(char::to_lowercase).collect()
}

/// What comes along when a whole checkout is handed in, and is nobody's answer.
pub fn is_clutter(path: &Path) -> bool {
    let name: &str = &path.file_name().unwrap_or_default().to_string_lossy();
    let is_beside = |sign: &str| path.with_file_name(sign).exists();
    name.starts_with('.')
        || ["__MACOSX", "lib.rs"].contains(&name)
        || (name == "solutions" && is_beside("lib.rs"))
        || (name != "exercises" && is_beside("exercises") && is_beside("kernels-gpu"))
        || [MANIFEST, "CACHEDIR.TAG"]
            .iter()
            .any(|sign: &&str| path.join(sign).exists())
}
