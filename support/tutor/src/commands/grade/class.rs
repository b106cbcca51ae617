//! Whose work a folder holds, even if it is a level above or below the one that was meant.

use std::fs::{self, DirEntry};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::answer::Answer;
use crate::hand_in::{HandIn, is_clutter};
use crate::set::Set;
use crate::shown;

pub struct Class<'a> {
    pub students: Vec<Student<'a>>,
    pub notes: Vec<String>,
}

pub struct Student<'a> {
    /// That of the folder.
    pub name: String,
    pub hand_in: HandIn<'a>,
}

impl<'a> Class<'a> {
    pub fn find(set: &'a Set, folder: &Path) -> Result<Self> {
        let unreadable = || format!("cannot read {}", folder.display());
        let folder: &Path = &folder.canonicalize().with_context(unreadable)?;
        let folders: Vec<PathBuf> = subfolders(folder).with_context(unreadable)?;
        let students: Vec<Student> = folders
            .iter()
            .map(|one: &PathBuf| Student::find(set, one))
            .collect();
        let loose: HandIn = HandIn::loose(set, folder);
        let loose_work: Vec<PathBuf> = loose
            .answers()
            .map(|one: &Answer| one.file.clone())
            .collect();

        if !loose_work.is_empty() && !students.iter().any(Student::has_answers) {
            let note: String = format!(
                "{} holds the answers itself, so it is judged as one student's",
                shown(folder)
            );
            return Ok(Self {
                students: vec![Student::find(set, folder)],
                notes: vec![note],
            });
        }
        if let ([student], [only]) = (&students[..], &folders[..])
            && !student.hand_in.rivals.is_empty()
            && !only.is_symlink()
            && HandIn::loose(set, only).answers().next().is_none()
        {
            let mut class: Self = Self::find(set, only)?;
            (class.notes).push(format!(
                "{} holds the work of several, so it is taken for the class",
                shown(only)
            ));
            return Ok(class);
        }
        let mut notes: Vec<String> = loose.notes();
        notes.extend(loose.passed_over(&loose_work, "they are in no student's folder"));
        ensure!(
            !students.is_empty(),
            "{} has no folder for any student{}",
            shown(folder),
            String::from_iter(notes.iter().map(|note: &String| format!("\nnote: {note}")))
        );
        Ok(Self { students, notes })
    }
}

impl<'a> Student<'a> {
    fn find(set: &'a Set, folder: &Path) -> Self {
        Self {
            name: folder
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into(),
            hand_in: HandIn::search(set, &folder.canonicalize().unwrap_or(folder.to_owned())),
        }
    }

    fn has_answers(&self) -> bool {
        self.hand_in.answers().next().is_some()
    }

    pub fn notes(&self) -> Vec<String> {
        let mut notes: Vec<String> = self.hand_in.notes();
        if !self.has_answers() {
            notes.push("the folder holds no file with the name of an exercise".into());
        }
        notes
    }
}

fn subfolders(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let entries: Vec<DirEntry> = fs::read_dir(folder)?.collect::<io::Result<_>>()?;
    let paths = entries.iter().map(DirEntry::path);
    let mut folders: Vec<PathBuf> = paths
        .filter(|path: &PathBuf| path.is_dir() && !is_clutter(path))
        .collect();
    folders.sort();
    Ok(folders)
}
