//! Records which sources the committed PTX was built from, and tells when it is stale.
//!
//! The record holds digests, not times, because a checkout gives every file a new time.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use xxhash_rust::xxh64::xxh64;

pub const RECORD: &str = "ptx/sources.txt";
const HEADER: &str = "# The sources of this PTX. Written by `cargo xtask build-ptx`.\n";

const ORIGINALS: &str = "originals";
/// The crates that are compiled into the Rust PTX, and those that compile it.
const CRATES: [&str; 6] = [
    "kernels-gpu",
    "library/kit",
    "support/kernel-macros",
    "support/kernel-runtime",
    "support/ptx-linker",
    "support/rustc-codegen-nvvm",
];
/// The files that choose the compilers and their options.
const RECIPES: [&str; 4] = [
    "library/build/src/builder.rs",
    "xtask/src/originals.rs",
    "xtask/src/portable.rs",
    "xtask/src/toolkit.rs",
];
const SOURCE_EXTENSIONS: [&str; 6] = ["rs", "toml", "cu", "cuh", "h", "ptx"];

/// A digest for each path, which is relative to the repository and written with `/`.
type Digests = BTreeMap<String, String>;

/// The sources as they were at one moment.
pub struct Stamp(Digests);

impl Stamp {
    /// Reads the sources. Do so before a build, so that an edit made during it counts as stale.
    pub fn take(root: &Path) -> io::Result<Self> {
        let mut digests = Digests::new();
        for place in places() {
            // PTX that someone has compiled beside an original is no source of ours.
            let sources: Vec<String> = sources_in(root, &place)?;
            for source in sources
                .into_iter()
                .filter(|source| !source.ends_with(".ptx"))
            {
                let digest = digest(&root.join(&source))?;
                digests.insert(source, digest);
            }
        }
        Ok(Self(digests))
    }

    /// From the text of a record.
    pub fn parse(record: &str) -> Self {
        let lines = record.lines().filter(|line: &&str| !line.starts_with('#'));
        let entries = lines.filter_map(|line: &str| line.split_once(' '));
        Self(
            entries
                .map(|(digest, path)| (path.to_owned(), digest.to_owned()))
                .collect(),
        )
    }

    /// The sources that are not the same in both, or that only one has.
    pub fn differences(&self, other: &Self) -> Vec<String> {
        let paths: BTreeSet<&String> = self.0.keys().chain(other.0.keys()).collect();
        let differs = |path: &&String| self.0.get(*path) != other.0.get(*path);
        paths.into_iter().filter(differs).cloned().collect()
    }

    /// Declares that the PTX under `root` was built from these sources.
    pub fn record(&self, root: &Path) -> io::Result<()> {
        let mut text = HEADER.to_owned();
        for (path, digest) in &self.0 {
            text += &format!("{digest} {path}\n");
        }
        let record = root.join(RECORD);
        // Rewriting an unchanged record would make cargo rebuild the host.
        if fs::read_to_string(&record).is_ok_and(|old| old == text) {
            return Ok(());
        }
        fs::write(&record, text).map_err(|error| naming(&record, error))
    }
}

/// The sources edited, added or removed since the PTX was built, relative to `root`.
pub fn stale(root: &Path) -> io::Result<Vec<String>> {
    Ok(recorded(root)?.differences(&Stamp::take(root)?))
}

/// The files and folders that decide what [`stale`] answers, for `cargo::rerun-if-changed`.
pub fn inputs(root: &Path) -> Vec<PathBuf> {
    let paths = places().chain([RECORD.to_owned()]);
    // Cargo reruns a build script every time if it watches a missing path.
    paths
        .map(|path| root.join(path))
        .filter(|path| path.exists())
        .collect()
}

fn places() -> impl Iterator<Item = String> {
    let parts = |folder| [format!("{folder}/Cargo.toml"), format!("{folder}/src")];
    CRATES
        .into_iter()
        .flat_map(parts)
        .chain([ORIGINALS.to_owned()])
        .chain(RECIPES.map(str::to_owned))
}

/// The source and PTX files at or below `place`, in order. All paths are relative to `root`, with `/`.
pub fn sources_in(root: &Path, place: &str) -> io::Result<Vec<String>> {
    let path = root.join(place);
    let mut sources = Vec::new();
    if is_source(&path) {
        sources.push(place.to_owned());
    }
    // A CMake build folder among the originals holds generated sources.
    if path.is_dir() && !path.join("CMakeCache.txt").exists() {
        for entry in fs::read_dir(&path).map_err(|error| naming(&path, error))? {
            let name = entry?.file_name();
            let name = name.to_string_lossy();
            // Editors keep their locks and backups in hidden files.
            if !name.starts_with('.') {
                sources.extend(sources_in(root, &format!("{place}/{name}"))?);
            }
        }
    }
    sources.sort();
    Ok(sources)
}

fn digest(path: &Path) -> io::Result<String> {
    let mut bytes = fs::read(path).map_err(|error| naming(path, error))?;
    bytes.retain(|&byte| byte != b'\r');
    Ok(format!("{:016x}", xxh64(&bytes, 0)))
}

fn is_source(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    path.is_file() && SOURCE_EXTENSIONS.iter().any(|known| extension == *known)
}

fn recorded(root: &Path) -> io::Result<Stamp> {
    let record = root.join(RECORD);
    let text = match fs::read_to_string(&record) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => String::new(),
        other => other.map_err(|error| naming(&record, error))?,
    };
    Ok(Stamp::parse(&text))
}

fn naming(path: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{}: {error}", path.display()))
}
