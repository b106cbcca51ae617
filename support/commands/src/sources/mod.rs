//! The text behind a place in a kernel: the learner's own source, or else the PTX.

mod listing;

use std::borrow::Cow;
use std::fs;
use std::path::Path;

use warpwise_emulator::{Finding, Location};
use warpwise_findings::Place;
use warpwise_harness::files::Files;
use warpwise_source::{Function, Language};

pub use listing::{Listing, host_code};
pub use warpwise_source::Item;

use warpwise_harness::input;

const MOST_BYTES: usize = 1 << 20;

#[derive(Clone, Copy)]
pub enum Sources<'a> {
    /// Those of the lessons, which are compiled into this program.
    Embedded(Files),
    /// The files that a user's PTX names.
    NamedBy { path: &'a Path, ptx: &'a str },
}

impl<'a> Sources<'a> {
    pub fn place(self, location: &Location) -> Place<'a> {
        let in_source = location.source.as_ref().map(|source| Place {
            file: source.file.to_string(),
            line: source.line as usize,
            text: self.text(&source.file),
        });
        let in_ptx = |file: String, text| Place {
            file,
            line: location.ptx_line as usize,
            text,
        };
        match (in_source, self) {
            (Some(place), Self::Embedded(_)) => place,
            (Some(place), _) if place.code().is_some() => place,
            (_, Self::NamedBy { path, ptx }) => {
                in_ptx(path.display().to_string(), Some(ptx.into()))
            }
            (None, Self::Embedded(_)) => in_ptx("PTX".to_owned(), None),
        }
    }

    /// Calls a Rust shared array by the name that its `let` gives it.
    pub fn name_shared_array(self, finding: &mut Finding) {
        warpwise_findings::name_shared_array(finding, |location: &Location| self.place(location));
    }

    /// A name for each of the `count` PTX parameters of a kernel that is defined in `file`.
    pub fn parameter_names(self, file: &str, kernel: &str, count: usize) -> Option<Vec<String>> {
        let function: Function = Function::find(&self.text(file)?, Language::of(file), kernel)?;
        (function.parameter_names()).filter(|names: &Vec<String>| names.len() == count)
    }

    fn text(self, file: &str) -> Option<Cow<'a, str>> {
        match self {
            Self::Embedded(files) => files.text(file).map(Cow::Borrowed),
            Self::NamedBy { path, .. } => read_near(path, file).map(Cow::Owned),
        }
    }
}

/// A compiler writes a path that is absolute, or relative to some folder above its output. If the
/// files have moved since, the source may still lie beside the PTX.
fn read_near(ptx: &Path, file: &str) -> Option<String> {
    let ptx = std::path::absolute(ptx).ok()?;
    let above = ptx.ancestors().skip(1).map(|folder| folder.join(file));
    let beside = ptx.with_file_name(file.rsplit(['/', '\\']).next()?);
    let mut candidates = above.chain([file.into(), beside]);
    // Pipes and the system's pseudo-files have no length, and reading one may never end.
    let path = candidates
        .find(|path| fs::metadata(path).is_ok_and(|found| found.is_file() && found.len() > 0))?;
    input::read_text(&path, MOST_BYTES).ok()
}
