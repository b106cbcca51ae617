//! A TOML file of a set, whose faults are told with their line.

use std::fmt::Display;
use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;
use warpwise_harness::input::read_text;
use warpwise_words::one_line;

use crate::shown;

const FORMAT: u32 = 1;
pub const MOST_BYTES: usize = 16 << 20;

pub struct Document {
    name: String,
    text: String,
}

#[derive(Deserialize)]
struct Version {
    format: Spanned<u32>,
}

impl Document {
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self {
            name: shown(path),
            text: read_text(path, MOST_BYTES)?,
        })
    }

    /// The version comes first, since a later format's keys would be refused as mere mistakes.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        let Version { format }: Version = self.parse_as()?;
        let cause: String = format!("this release reads format {FORMAT}, not {format}");
        ensure!(*format.get_ref() == FORMAT, self.at(&format, cause));
        self.parse_as()
    }

    fn parse_as<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.text).map_err(|error: toml::de::Error| {
            let start: usize = error.span().unwrap_or_default().start;
            anyhow!(self.at_byte(start, error.message()))
        })
    }

    /// `FILE:LINE: cause`
    pub fn at<T>(&self, place: &Spanned<T>, cause: impl Display) -> String {
        self.at_byte(place.span().start, cause)
    }

    pub fn at_byte(&self, start: usize, cause: impl Display) -> String {
        let before = self.text.bytes().take(start);
        let line: usize = 1 + before.filter(|&byte: &u8| byte == b'\n').count();
        format!("{}:{line}: {}", self.name, one_line(&cause.to_string()))
    }
}
