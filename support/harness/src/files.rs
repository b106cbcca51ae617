//! The lessons' PTX and sources, as the program has them built in.

use std::fmt;

use anyhow::Result;
use serde::Serialize;

use crate::error::bad_input;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    Rust,
    C,
    /// What `bench` compares with.
    #[value(skip)]
    Library,
}

impl Language {
    pub const BOTH: [Self; 2] = [Self::Rust, Self::C];

    /// The path of a lesson's module.
    pub fn ptx_path(self, lesson: &str) -> String {
        format!("ptx/{}/{lesson}.ptx", self.to_string().to_lowercase())
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

#[derive(Clone, Copy)]
pub struct Files {
    /// Each file's path in the repository, and its text.
    pub all: &'static [(&'static str, &'static str)],
    /// The sources that had changed since the PTX was built.
    pub stale: &'static [&'static str],
}

impl Files {
    pub fn text(self, path: &str) -> Option<&'static str> {
        let (_, text): &(&str, &str) = self.all.iter().find(|(name, _)| *name == path)?;
        Some(text.trim_start_matches('\u{feff}'))
    }

    /// `None` if the lesson has no kernels in that language.
    pub fn ptx(self, lesson: &str, language: Language) -> Option<&'static str> {
        self.text(&language.ptx_path(lesson))
    }

    /// Each path and text: the lesson's module, and then any for newer architectures, as in `NAME.sm80.ptx`.
    pub fn modules(self, lesson: &str, language: Language) -> Vec<(&'static str, &'static str)> {
        let path: String = language.ptx_path(lesson);
        let stem: &str = path.trim_end_matches("ptx");
        let own = self.all.iter().filter(|(name, _)| name.starts_with(stem));
        let mut modules: Vec<(&str, &str)> = own
            .filter_map(|&(name, _)| Some((name, self.text(name)?)))
            .collect();
        modules.sort();
        modules
    }

    pub fn require_fresh_ptx(self) -> Result<()> {
        let sources: String = match self.stale {
            [] => return Ok(()),
            [only] => format!("{only} has"),
            [first, others @ ..] => format!("{first} and {} more have", others.len()),
        };
        Err(bad_input!(
            "the PTX is stale: {sources} changed since it was built; run `cargo xtask build-ptx`"
        ))
    }
}
