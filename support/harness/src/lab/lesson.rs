//! What a lesson declares about itself.

use std::fmt;
use std::ops::RangeInclusive;

use anyhow::Result;

use super::{Lab, Settings};
use crate::files::Files;
use warpwise_words::grouped;

#[derive(Clone, Copy)]
pub struct Course {
    /// In teaching order.
    pub lessons: &'static [&'static Lesson],
    pub files: Files,
}

pub struct Lesson {
    /// Also the name of its original, of its PTX and, with `_` for `-`, of its modules.
    pub name: &'static str,
    pub summary: &'static str,
    pub variants: &'static [Variant],
    pub knobs: &'static [Knob],
    /// None for a lesson that is not about speed.
    pub workloads: &'static [Workload],
    pub run: fn(&Lab) -> Result<()>,
}

/// One rung of a lesson's ladder, or something that `bench` holds the rungs up against.
pub struct Variant {
    pub name: &'static str,
    pub idea: &'static str,
    pub broken_on_purpose: bool,
    pub twins: Twins,
    /// Its time is that of copies, which are the same in both languages. So they are not compared.
    pub times_copies: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Twins {
    Both,
    /// Its C twin is host code, which runs only as part of the C program.
    RustOnly,
    /// It is in neither language: a library, or a limit.
    Peer,
}

impl Variant {
    pub const fn new(name: &'static str, idea: &'static str) -> Self {
        Self {
            name,
            idea,
            broken_on_purpose: false,
            twins: Twins::Both,
            times_copies: false,
        }
    }

    pub const fn peer(name: &'static str) -> Self {
        Self {
            twins: Twins::Peer,
            ..Self::new(name, "")
        }
    }

    pub const fn broken_on_purpose(self) -> Self {
        Self {
            broken_on_purpose: true,
            ..self
        }
    }

    pub const fn times_copies(self) -> Self {
        Self {
            times_copies: true,
            ..self
        }
    }

    pub const fn rust_only(self) -> Self {
        Self {
            twins: Twins::RustOnly,
            ..self
        }
    }
}

/// A size at which `bench` times a lesson.
pub enum Workload {
    Size(u64),
    /// The side of a square picture or matrix.
    Side(u32),
    SizeAndSide(u64, u32),
}

impl Workload {
    pub fn applied_to(&self, settings: &Settings) -> Settings {
        let (size, side) = match *self {
            Self::Size(size) => (Some(size), None),
            Self::Side(side) => (None, Some(side)),
            Self::SizeAndSide(size, side) => (Some(size), Some(side)),
        };
        Settings {
            size,
            width: side,
            height: side,
            ..settings.clone()
        }
    }
}

/// Something about a lesson that the user can change.
pub enum Knob {
    /// What `--size` counts, and how many there may be.
    Size(&'static str, RangeInclusive<usize>),
    Block,
    /// `--width` and `--height`.
    Extent,
    /// `--height` alone, for rows whose length is `--size`.
    Height,
    Seed,
    /// What the file holds.
    Input(&'static str),
    /// As `Input`, for a picture, which brings its own width and height.
    Picture(&'static str),
}

impl Knob {
    pub fn options(&self) -> &'static [&'static str] {
        match self {
            Self::Size(..) => &["--size"],
            Self::Block => &["--block"],
            Self::Extent => &["--width", "--height"],
            Self::Height => &["--height"],
            Self::Seed => &["--seed"],
            Self::Input(_) | Self::Picture(_) => &["--input"],
        }
    }
}

impl fmt::Display for Knob {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.options().join(", "))?;
        match self {
            Self::Size(unit, range) => write!(f, " (up to {} {unit})", grouped(*range.end())),
            Self::Input(contents) | Self::Picture(contents) => write!(f, " ({contents})"),
            Self::Height => write!(f, " (rows)"),
            _ => Ok(()),
        }
    }
}

impl Lesson {
    pub fn rungs(&self) -> impl Iterator<Item = &Variant> {
        self.variants
            .iter()
            .filter(|variant| variant.twins != Twins::Peer)
    }

    pub fn variant_names(&self) -> Vec<&'static str> {
        self.rungs().map(|variant| variant.name).collect()
    }

    pub fn has_variant(&self, name: &str) -> bool {
        self.rungs().any(|variant| variant.name == name)
    }

    pub fn takes(&self, option: &str) -> bool {
        self.knobs
            .iter()
            .any(|knob| knob.options().contains(&option))
    }

    /// Whether `option` describes the data that `--input` stands in for.
    pub fn input_replaces(&self, option: &str) -> bool {
        match option {
            "--size" | "--seed" => true,
            "--width" | "--height" => self
                .knobs
                .iter()
                .any(|knob| matches!(knob, Knob::Picture(_) | Knob::Height)),
            _ => false,
        }
    }
}
