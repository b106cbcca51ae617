//! `--save` and `--expect`: the files that a launch's buffers go to, or are held against.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File, Metadata};
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use os_str_bytes::OsStrBytesExt;
use warpwise_harness::error::bad_input;
use warpwise_harness::folder::Folder;
use warpwise_values::{Contents, Expected, Format, Inputs, Memory, Tolerance};

use super::comparison::Comparison;
use super::outcome::Outcome;
use crate::cli::ResultArguments;
use crate::report::one_line;
use crate::terminal::warn;

/// All of it is settled before the launch, so that no run is wasted on a slip.
#[derive(Default)]
pub struct Results {
    saved: Vec<(Named, Destination)>,
    expected: Vec<(Named, Expected)>,
    tolerance: Tolerance,
}

/// What `NAME=FILE` says. The place is among the buffers and then the symbols.
struct Named {
    place: usize,
    path: PathBuf,
}

struct Destination {
    format: Format,
    folder: Folder,
    /// With links followed, so that a link is not replaced and two ways to one file are equal.
    real_path: PathBuf,
}

impl Results {
    pub fn plan(arguments: &ResultArguments, memory: &Memory, inputs: &mut Inputs) -> Result<Self> {
        let mut results: Self = Self {
            tolerance: arguments.tolerance.unwrap_or_default(),
            ..Self::default()
        };
        if arguments.save.is_empty() && arguments.expect.is_empty() {
            return Ok(results);
        }
        let (mut all, symbols): (Vec<Contents>, Vec<Contents>) = memory.read_back(0)?;
        all.extend(symbols);
        let refused = |option: &str, text: &OsString, cause: anyhow::Error| {
            bad_input!("{option} {}: {cause}", one_line(&text.to_string_lossy()))
        };
        for text in &arguments.expect {
            (results.expect(text, &all, inputs))
                .map_err(|cause: anyhow::Error| refused("--expect", text, cause))?;
        }
        for text in &arguments.save {
            (results.save(text, &all, inputs))
                .map_err(|cause: anyhow::Error| refused("--save", text, cause))?;
        }
        Ok(results)
    }

    pub fn is_empty(&self) -> bool {
        self.saved.is_empty() && self.expected.is_empty()
    }

    /// `outcome` must have the whole of each buffer.
    pub fn finish(&self, outcome: &mut Outcome) -> Result<()> {
        let all: Vec<&Contents> = outcome.buffers.iter().chain(&outcome.symbols).collect();
        for (Named { place, path }, expected) in &self.expected {
            outcome.comparisons.push(Comparison {
                buffer: all[*place].name.clone(),
                file: path.clone(),
                mismatch: expected.compare(all[*place], self.tolerance)?,
            });
        }
        for (Named { place, path }, to) in &self.saved {
            let note = |note: String| warn(format!("note: {}", one_line(&note)));
            to.folder.save(
                to.real_path.file_name().unwrap_or_default(),
                |file: &mut BufWriter<&File>| to.format.write(all[*place], file, note),
            )?;
            outcome.files.push(path.clone());
        }
        Ok(())
    }

    fn expect(&mut self, text: &OsStr, all: &[Contents], inputs: &mut Inputs) -> Result<()> {
        let named: Named = Named::parse(text, all)?;
        let expected: Expected = Expected::read(&all[named.place], &named.path, inputs)?;
        self.expected.push((named, expected));
        Ok(())
    }

    fn save(&mut self, text: &OsStr, all: &[Contents], inputs: &Inputs) -> Result<()> {
        let named: Named = Named::parse(text, all)?;
        let format: Format = Format::for_saving(&all[named.place], &named.path)?;
        let path: PathBuf = named
            .path
            .canonicalize()
            .or_else(|_| std::path::absolute(&named.path))?;
        let parent: &Path = path.parent().context("it is a folder")?;
        let folder: Folder = Folder::new(Some(parent), None)?;
        // Only now are the folders on the way sure to exist.
        let real_path: PathBuf = parent
            .canonicalize()?
            .join(path.file_name().unwrap_or_default());

        let is_same = |other: &PathBuf| {
            other
                .canonicalize()
                .is_ok_and(|other: PathBuf| other == real_path)
        };
        ensure!(
            !inputs.paths.iter().any(is_same),
            "that file is an input, and would be overwritten"
        );
        let is_taken = |(_, other): &(Named, Destination)| other.real_path == real_path;
        ensure!(
            !self.saved.iter().any(is_taken),
            "another --save has that file"
        );
        let existing: Option<Metadata> = fs::metadata(&real_path).ok();
        ensure!(
            existing.is_none_or(|it: Metadata| it.is_file() && !it.permissions().readonly()),
            "what is there is read-only, or is no plain file"
        );
        self.saved.push((
            named,
            Destination {
                format,
                folder,
                real_path,
            },
        ));
        Ok(())
    }
}

impl Named {
    fn parse(text: &OsStr, all: &[Contents]) -> Result<Self> {
        let (name, path): (&OsStr, &OsStr) = (text.split_once('='))
            .filter(|(_, path): &(&OsStr, &OsStr)| !path.is_empty())
            .context("expected a buffer's name and a file, as in output=result.npy")?;
        let place: Option<usize> = all
            .iter()
            .position(|buffer: &Contents| *buffer.name == *name);
        let place: usize = place.with_context(|| {
            let names: Vec<&str> = all.iter().map(|buffer: &Contents| &*buffer.name).collect();
            format!("there is no buffer {name:?}; the launch has {names:?}")
        })?;
        let path: PathBuf = path.strip_prefix('@').unwrap_or(path).into();
        Ok(Self { place, path })
    }
}
