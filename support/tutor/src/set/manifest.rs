//! From an exercise's folder to an `Exercise`, refusing whatever is wrong with it.

use std::collections::BTreeMap;
use std::fs::{self, DirEntry};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use toml::Spanned;
use warpwise_harness::input::read_text;
use warpwise_words::one_line;

use super::case::{self, Case, Parameter};
use super::document::{Document, MOST_BYTES};
use super::exercise::Version;
use super::{Dodge, Exercise, Kind, Language, MANIFEST};
use crate::shown;
use crate::verdict::Status;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Manifest {
    #[serde(rename = "format")]
    _format: u32,
    number: Spanned<u32>,
    #[serde(default)]
    kind: Kind,
    task: String,
    topic: String,
    lesson: Option<String>,
    #[serde(default)]
    hints: Vec<Spanned<Text>>,
    starter: Option<Spanned<Text>>,
    #[serde(default)]
    fails_on: Vec<Spanned<String>>,
    #[serde(default)]
    parameters: Vec<Spanned<Parameter>>,
    #[serde(default)]
    dodges: BTreeMap<String, Spanned<Text>>,
    case: Vec<Spanned<case::Written>>,
}

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields)]
#[serde(expecting = r#"expected a text, or one for each language: { rust = "…", c = "…" }"#)]
enum Text {
    Common(String),
    Each {
        rust: Option<String>,
        c: Option<String>,
    },
}

struct Reader<'a> {
    folder: &'a Path,
    document: &'a Document,
    manifest: &'a Manifest,
}

/// `others` are the exercises of its set that have been read so far.
pub fn read(folder: &Path, others: &[Exercise]) -> Result<Exercise> {
    let name: &str = &folder.file_name().unwrap_or_default().to_string_lossy();
    let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
    ensure!(
        name.starts_with(|c: char| c.is_ascii_lowercase()) && name.chars().all(is_allowed),
        "{}: an exercise's name has only small letters, digits and -, and starts with a letter",
        shown(folder)
    );
    let document: &Document = &Document::read(&folder.join(MANIFEST))?;
    let manifest: &Manifest = &document.parse()?;
    let number: u32 = *manifest.number.get_ref();
    if let Some(other) = others.iter().find(|one: &&Exercise| one.number == number) {
        let cause: String = format!("`{}` has the number {number} already", other.name);
        bail!(document.at(&manifest.number, cause));
    }
    let reader: Reader = Reader {
        folder,
        document,
        manifest,
    };
    let is_note = |one: &Status| matches!(one, Status::Finding(kind) if kind.is_note());
    let fails_on = (manifest.fails_on.iter())
        .map(|note: &Spanned<String>| reader.status(note.get_ref(), note, is_note));
    Ok(Exercise {
        name: name.to_owned(),
        folder: folder.to_owned(),
        number,
        kind: manifest.kind,
        task: one_line(&manifest.task),
        topic: one_line(&manifest.topic),
        lesson: manifest.lesson.as_deref().map(one_line),
        fails_on: fails_on.collect::<Result<_>>()?,
        versions: reader.versions()?,
        cases: reader.cases()?,
        record: OnceLock::new(),
    })
}

impl Reader<'_> {
    fn versions(&self) -> Result<BTreeMap<Language, Version>> {
        let mut versions: BTreeMap<Language, Version> = BTreeMap::new();
        for language in Language::BOTH {
            let [starter, solution]: [PathBuf; 2] = ["starter", "solution"]
                .map(|stem: &str| self.folder.join(stem).with_extension(language.extension()));
            if starter.exists() {
                versions.insert(language, self.version(language, &starter)?);
            } else if solution.exists() {
                bail!("{} has no starter beside it", shown(&solution));
            }
        }
        let (folder, has) = (shown(self.folder), |one: Language| {
            versions.contains_key(&one)
        });
        match self.manifest.kind {
            _ if versions.is_empty() => bail!("{folder} has neither starter.rs nor starter.cu"),
            Kind::SafeKernel if has(Language::C) => {
                bail!("{folder} has a starter.cu, but a `safe-kernel` is for Rust alone")
            }
            Kind::Program if has(Language::Rust) && !self.folder.join("kernels.rs").exists() => {
                bail!("{folder} has no kernels.rs, which a program in Rust needs")
            }
            _ => {}
        }
        self.refuse_stray_dodges(&versions)?;
        Ok(versions)
    }

    fn version(&self, language: Language, starter: &Path) -> Result<Version> {
        let status = |text: &Spanned<Text>| self.status(self.text(text, language)?, text, |_| true);
        let hint = |text: &Spanned<Text>| Ok(self.text(text, language)?.trim().to_owned());
        let mut dodges: Vec<Dodge> = Vec::new();
        for (name, text) in &self.manifest.dodges {
            let file: PathBuf = self.dodge_file(name, language);
            if file.exists() {
                let status: Status = status(text)?;
                dodges.push(Dodge { file, status });
            }
        }
        Ok(Version {
            // As it is, where it can be: the tables' reader would change some characters.
            starter: fs::read_to_string(starter).or_else(|_| read_text(starter, MOST_BYTES))?,
            starter_status: self.manifest.starter.as_ref().map(status).transpose()?,
            hints: (self.manifest.hints.iter().map(hint)).collect::<Result<_>>()?,
            dodges,
        })
    }

    fn dodge_file(&self, name: &str, language: Language) -> PathBuf {
        let file: String = format!("{name}.{}", language.extension());
        self.folder.join("dodges").join(file)
    }

    /// A dodge with no file, or a file with no status, would go unproved in silence.
    fn refuse_stray_dodges(&self, versions: &BTreeMap<Language, Version>) -> Result<()> {
        let is_known = |file: &Path| {
            let mut all = versions.values().flat_map(|one: &Version| &one.dodges);
            all.any(|dodge: &Dodge| dodge.file == file)
        };
        for (name, place) in &self.manifest.dodges {
            let has_file = |language: Language| is_known(&self.dodge_file(name, language));
            let cause: String = format!("there is no dodges/{name}.rs or .cu to go with a starter");
            ensure!(
                Language::BOTH.into_iter().any(has_file),
                self.document.at(place, cause)
            );
        }
        let entries = fs::read_dir(self.folder.join("dodges")).into_iter();
        for file in (entries.flatten().flatten()).map(|entry: DirEntry| entry.path()) {
            ensure!(
                Language::of_file(&file).is_none() || is_known(&file),
                "{} needs its status under [dodges] in {MANIFEST}, and a starter in its language",
                shown(&file)
            );
        }
        Ok(())
    }

    fn cases(&self) -> Result<Vec<Case>> {
        let Manifest {
            kind, parameters, ..
        }: &Manifest = self.manifest;
        let reader: case::Reader = case::Reader::new(self.folder, self.document, parameters)?;
        let read = |written: &Spanned<case::Written>| match kind {
            Kind::Program => reader.program(written),
            _ => reader.kernel(written),
        };
        let cases: Vec<Case> = (self.manifest.case.iter().map(read)).collect::<Result<_>>()?;
        let first: usize =
            (self.manifest.case.first()).map_or(0, |one: &Spanned<case::Written>| one.span().start);
        let cause: &str = "one case must `expect` values for every output, so that the results do not rest on the solutions alone";
        ensure!(
            cases.iter().any(Case::is_spelt_out),
            self.document.at_byte(first, cause)
        );
        Ok(cases)
    }

    fn text<'t>(&self, text: &'t Spanned<Text>, language: Language) -> Result<&'t str> {
        let found: Option<&str> = match (text.get_ref(), language) {
            (Text::Common(common), _) => Some(common),
            (Text::Each { rust, .. }, Language::Rust) => rust.as_deref(),
            (Text::Each { c, .. }, Language::C) => c.as_deref(),
        };
        found.with_context(|| (self.document).at(text, format!("`{}` is missing", language.name())))
    }

    fn status<T>(
        &self,
        name: &str,
        place: &Spanned<T>,
        fits: fn(&Status) -> bool,
    ) -> Result<Status> {
        let all = || Status::failures().filter(fits);
        all()
            .find(|one: &Status| one.name() == name)
            .with_context(|| {
                let names: String = Vec::from_iter(all().map(Status::name)).join(", ");
                (self.document).at(place, format!("{name:?} is none of {names}"))
            })
    }
}
