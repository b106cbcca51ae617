//! A `[[case]]` as it stands in `exercise.toml`.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

pub type Table = BTreeMap<String, Spanned<String>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Written {
    pub title: Option<String>,
    #[serde(default)]
    pub goals: BTreeMap<String, Spanned<Limit>>,
    pub grid: Option<Spanned<Sides>>,
    pub block: Option<Spanned<Sides>>,
    pub shared: Option<u32>,
    #[serde(default)]
    pub given: Table,
    #[serde(default)]
    pub symbols: Table,
    #[serde(default)]
    pub expect: Table,
    pub tolerance: Option<Spanned<Margin>>,
    pub arguments: Option<Vec<String>>,
    pub prints: Option<Vec<String>>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a count, or a list of up to three")]
pub enum Sides {
    One(u32),
    Several(Vec<u32>),
}

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields)]
#[serde(expecting = "expected the highest count that passes, or { at_least = N, at_most = N }")]
pub enum Limit {
    AtMost(u64),
    Between {
        at_least: Option<u64>,
        at_most: Option<u64>,
    },
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Margin {
    pub absolute: f64,
    pub relative: f64,
}
