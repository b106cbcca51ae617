//! What came of a launch, as text and as JSON. Programs rely on the JSON's fields.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Serialize, Serializer};
use serde_json::Value;
use warpwise_emulator::{Finding, Profile};

use super::memory::Contents;
use crate::report::{columns, costs, counted, diagnostic, grouped, json, one_line, text};
use crate::sources::Sources;

/// How many elements of each buffer the text shows.
pub const SHOWN_AS_TEXT: usize = 64;

#[derive(Default)]
pub struct Outcome {
    pub device: String,
    /// After a fault the device gives nothing back, so these and `symbols` are empty.
    pub buffers: Vec<Contents>,
    pub symbols: Vec<Contents>,
    pub printed: String,
    pub findings: Vec<Finding>,
    pub profile: Option<Profile>,
    pub files: Vec<PathBuf>,
}

#[derive(Serialize)]
struct Document<'a> {
    device: &'a str,
    buffers: &'a [Contents],
    symbols: BTreeMap<&'a str, &'a Contents>,
    printed: &'a str,
    findings: Vec<Value>,
    counters: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    lines: Option<Value>,
    files: Vec<String>,
}

impl Outcome {
    pub fn to_json(&self) -> impl Serialize {
        Document {
            device: &self.device,
            buffers: &self.buffers,
            symbols: self
                .symbols
                .iter()
                .map(|symbol| (&*symbol.name, symbol))
                .collect(),
            printed: &self.printed,
            findings: self.findings.iter().map(json::finding).collect(),
            counters: json::totals(self.profile.as_ref()),
            lines: self.profile.as_ref().map(json::lines),
            files: self
                .files
                .iter()
                .map(|file| file.display().to_string())
                .collect(),
        }
    }

    pub fn to_text(&self, sources: Sources, was_checked: bool) -> String {
        let contents = self.buffers.iter().chain(&self.symbols);
        let mut parts = vec![
            harmless(&self.printed),
            columns(contents.map(Contents::cells)),
        ];
        if let Some(profile) = &self.profile {
            parts.push(costs::kernel(profile, sources) + &text::written(&self.files));
            parts.push(costs::legend());
        }
        let findings = self.findings.iter();
        parts.extend(findings.map(|finding| diagnostic::render(finding, sources, false)));
        parts.push(match self.findings.len() {
            0 if was_checked => "Checked on the emulator: no mistakes.".to_owned(),
            0 => format!("Ran on the {}.", self.device),
            count => format!(
                "Found {} on the {}.",
                counted(count as u64, "mistake"),
                self.device
            ),
        });
        let parts = parts
            .iter()
            .map(|part| part.trim_end())
            .filter(|part| !part.is_empty());
        parts.collect::<Vec<_>>().join("\n\n")
    }
}

/// A kernel may print lines and tabs, but not steer the terminal.
fn harmless(printed: &str) -> String {
    let line = |line: &str| {
        line.split('\t')
            .map(one_line)
            .collect::<Vec<_>>()
            .join("\t")
    };
    printed.lines().map(line).collect::<Vec<_>>().join("\n")
}

impl Contents {
    fn elements(&self) -> impl Iterator<Item = &[u8]> {
        self.bytes.chunks_exact(self.element.bytes)
    }

    fn cells(&self) -> [String; 3] {
        let values: Vec<_> = self.elements().map(self.element.to_text).collect();
        let are_short = values.iter().all(|value| value.len() <= 4);
        let lines = values.chunks(if are_short { 16 } else { 8 });
        let mut lines: Vec<_> = lines.map(|line| line.join(", ")).collect();
        if values.len() < self.len {
            let more = grouped(self.len - values.len());
            lines.push(format!("… and {more} more, which --json shows"));
        }
        let kind = format!("{}[{}]", self.element.name, self.len);
        [one_line(&self.name), kind, lines.join(",\n")]
    }
}

/// One element at a time, since a tree of JSON values would be many times the buffer's size.
impl Serialize for Contents {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.elements().map(self.element.to_json))
    }
}
