//! What `warpwise bench` measured, and how its numbers are written.

use anyhow::{Context, Result, ensure};
use serde_json::Value;

pub const FIGURES: &str = "docs/results/bench.json";
pub const RESULTS_PAGE: &str = "docs/results/bench.md";
pub const METHOD_PAGE: &str = "docs/bench.md";

pub struct Figures {
    pub device: String,
    pub results: Vec<Value>,
}

impl Figures {
    pub fn parse(json: &str) -> Result<Self> {
        let document: Value = serde_json::from_str(json)?;
        let device = document["device"]
            .as_str()
            .context("there is no `device`")?;
        ensure!(
            device != "emulator",
            "these are the emulator's times, which mean nothing"
        );
        let results = document["results"]
            .as_array()
            .context("there are no `results`")?;
        Ok(Self {
            device: device.to_owned(),
            results: results.clone(),
        })
    }

    pub fn rows(&self, lesson: &str, variant: &str) -> impl Iterator<Item = &Value> {
        (self.results.iter())
            .filter(move |row: &&Value| row["lesson"] == lesson && row["variant"] == variant)
    }
}

/// From the least to the most, or one figure if those look the same, or a dash if there are none.
pub fn range(values: &[f64], written: impl Fn(f64) -> String) -> String {
    let end = |pick: fn(f64, f64) -> f64| values.iter().copied().reduce(pick).map(&written);
    match end(f64::min).zip(end(f64::max)) {
        Some((least, most)) if least != most => format!("{least} to {most}"),
        Some((only, _)) => only,
        None => "–".to_owned(),
    }
}

/// As on the results page, but the space does not break.
pub fn duration(micros: f64) -> String {
    warpwise_words::duration(micros).replace(' ', "\u{a0}")
}
