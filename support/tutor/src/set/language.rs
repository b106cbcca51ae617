//! The two languages in which an exercise can be taken.

use std::path::Path;

use clap::ValueEnum;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, ValueEnum)]
pub enum Language {
    Rust,
    C,
}

impl Language {
    pub const BOTH: [Self; 2] = [Self::Rust, Self::C];

    pub fn of_file(file: &Path) -> Option<Self> {
        let is_it = |one: &Self| {
            (file.extension().unwrap_or_default()).eq_ignore_ascii_case(one.extension())
        };
        Self::BOTH.into_iter().find(is_it)
    }

    /// As `--language` and the JSON have it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Rust => "rust",
            Self::C => "c",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Rust => "Rust",
            Self::C => "C",
        }
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Rust => "rs",
            Self::C => "cu",
        }
    }
}
