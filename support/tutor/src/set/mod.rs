//! A set of exercises, read from its folder. `docs/teaching.md` describes the format.

mod case;
mod document;
mod exercise;
mod language;
mod manifest;
mod record;

use std::fs::{self, DirEntry};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use toml::Spanned;

use crate::{root, shown};
pub use case::{Argument, Case, Launch, Parameter, Role, Run};
use document::Document;
pub use exercise::{Dodge, Exercise, Kind};
pub use language::Language;
pub use record::Record;

/// The file that makes a folder an exercise.
pub const MANIFEST: &str = "exercise.toml";
const ORDER: &str = "set.toml";

pub struct Set {
    pub folder: PathBuf,
    /// In the order in which they are taken.
    pub exercises: Vec<Exercise>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Order {
    #[serde(rename = "format")]
    _format: u32,
    order: Spanned<Vec<Spanned<String>>>,
}

impl Set {
    /// The exercises that come with Warpwise.
    pub fn course() -> Result<Self> {
        Self::read(&Self::folder_of_course())
    }

    pub fn folder_of_course() -> PathBuf {
        root().join("exercises").join("course")
    }

    /// `folder` holds a folder for each exercise, or is that of the only one.
    pub fn read(folder: &Path) -> Result<Self> {
        let unreadable = || format!("cannot read {}", shown(folder));
        let folder: PathBuf = folder.canonicalize().with_context(unreadable)?;
        let mut folders: Vec<PathBuf> = match folder.join(MANIFEST).exists() {
            true => vec![folder.clone()],
            false => exercise_folders(&folder).with_context(unreadable)?,
        };
        folders.sort();
        ensure!(
            !folders.is_empty(),
            "{} holds no exercise: each is a folder with an {MANIFEST}",
            shown(&folder)
        );
        let mut exercises: Vec<Exercise> = Vec::new();
        for one in folders {
            exercises.push(manifest::read(&one, &exercises)?);
        }
        exercises.sort_by_key(|one: &Exercise| one.number);
        if folder.join(ORDER).exists() {
            exercises = in_order(exercises, &Document::read(&folder.join(ORDER))?)?;
        }
        Ok(Self { folder, exercises })
    }

    /// By its name, its number, or the path of its file or its folder.
    pub fn find(&self, wanted: &str) -> Result<&Exercise> {
        let stem: String = (Path::new(wanted).file_stem().unwrap_or_default())
            .to_string_lossy()
            .replace('_', "-");
        let is_it = |one: &&Exercise| one.name == stem || wanted.parse() == Ok(one.number);
        self.exercises.iter().find(is_it).with_context(|| {
            let names: Vec<&str> = (self.exercises.iter())
                .map(|one: &Exercise| &*one.name)
                .collect();
            let names: String = names.join(", ");
            format!("there is no exercise {wanted:?}; they are {names}")
        })
    }

    pub fn in_language(&self, language: Language) -> impl Iterator<Item = &Exercise> {
        (self.exercises.iter()).filter(move |one: &&Exercise| one.has(language))
    }
}

/// One with a starter counts even without its manifest, so that the lack is pointed out.
fn exercise_folders(set: &Path) -> io::Result<Vec<PathBuf>> {
    let entries: Vec<DirEntry> = fs::read_dir(set)?.collect::<io::Result<_>>()?;
    let is_exercise = |folder: &PathBuf| {
        let signs: [&str; 3] = [MANIFEST, "starter.rs", "starter.cu"];
        signs.iter().any(|file: &&str| folder.join(file).exists())
    };
    let folders = entries.iter().map(DirEntry::path);
    Ok(folders.filter(is_exercise).collect())
}

fn in_order(mut rest: Vec<Exercise>, document: &Document) -> Result<Vec<Exercise>> {
    let Order { order, .. }: Order = document.parse()?;
    let mut ordered: Vec<Exercise> = Vec::new();
    for name in order.get_ref() {
        let is_it = |one: &Exercise| one.name == *name.get_ref();
        match rest.iter().position(is_it) {
            Some(at) => ordered.push(rest.remove(at)),
            None if ordered.iter().any(is_it) => {
                bail!(document.at(name, format!("`{name}` is listed twice")))
            }
            None => bail!(document.at(name, format!("there is no exercise `{name}`"))),
        }
    }
    match rest.first() {
        Some(left) => bail!(document.at(&order, format!("`order` lacks `{}`", left.name))),
        None => Ok(ordered),
    }
}
