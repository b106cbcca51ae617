//! What came of a launch, as text and as JSON. Programs rely on the JSON's fields.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;

use serde::Serialize;
use serde_json::Value;
use warpwise_emulator::{Element, Finding, FindingKind, Profile, Space};
use warpwise_values::Contents;

use super::comparison::Comparison;
use crate::report::{columns, costs, counted, diagnostic, grouped, json, one_line, text};
use crate::sources::Sources;

/// How many elements of each buffer the text shows.
pub const SHOWN_AS_TEXT: usize = 64;
/// What the text shows in place of an element that nothing has written.
const UNWRITTEN: &str = "?";

#[derive(Default)]
pub struct Outcome {
    pub device: String,
    /// After a fault the device gives nothing back, so these and `symbols` are empty.
    pub buffers: Vec<Contents>,
    pub symbols: Vec<Contents>,
    pub comparisons: Vec<Comparison>,
    pub printed: String,
    pub findings: Vec<Finding>,
    pub notes: Vec<Finding>,
    pub profile: Option<Profile>,
    pub files: Vec<PathBuf>,
}

#[derive(Serialize)]
struct Document<'a> {
    device: &'a str,
    buffers: &'a [Contents],
    unwritten: Vec<&'a [Range<u64>]>,
    symbols: BTreeMap<&'a str, &'a Contents>,
    comparisons: Vec<Value>,
    printed: &'a str,
    findings: Vec<Value>,
    notes: Vec<Value>,
    counters: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    lines: Option<Value>,
    files: Vec<String>,
}

impl Outcome {
    pub fn note_unwritten(&mut self) {
        let notes = self.buffers.iter().filter_map(note_unwritten);
        self.notes.extend(notes);
    }

    pub fn is_as_expected(&self) -> bool {
        (self.comparisons.iter()).all(|comparison: &Comparison| comparison.mismatch.is_none())
    }

    pub fn to_json(&self) -> impl Serialize {
        Document {
            device: &self.device,
            buffers: &self.buffers,
            unwritten: (self.buffers.iter())
                .map(|buffer: &Contents| &buffer.unwritten[..])
                .collect(),
            symbols: self
                .symbols
                .iter()
                .map(|symbol| (&*symbol.name, symbol))
                .collect(),
            comparisons: self.comparisons.iter().map(Comparison::to_json).collect(),
            printed: &self.printed,
            findings: self.findings.iter().map(json::finding).collect(),
            notes: self.notes.iter().map(json::finding).collect(),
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
        let mut parts = vec![harmless(&self.printed), columns(contents.map(cells))];
        if let Some(profile) = &self.profile {
            parts.push(costs::kernel(profile, sources) + &text::written(&self.files));
            parts.push(costs::legend());
        } else {
            parts.push(text::written(&self.files));
        }
        let findings = self.findings.iter().chain(&self.notes);
        parts.extend(findings.map(|finding| diagnostic::render(finding, sources, false)));
        parts.extend(self.comparisons.iter().map(Comparison::to_text));
        let is_cut: bool =
            (self.notes.iter()).any(|note: &Finding| note.kind == FindingKind::ListCut);
        parts.push(match self.findings.len() {
            0 if !self.is_as_expected() => {
                format!("Ran on the {}: the result is not as expected.", self.device)
            }
            0 if was_checked => "Checked on the emulator: no mistakes.".to_owned(),
            0 => format!("Ran on the {}.", self.device),
            count if is_cut => format!(
                "Found more than {count} mistakes on the {}; the list was cut there.",
                self.device
            ),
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

fn note_unwritten(buffer: &Contents) -> Option<Finding> {
    let first: Element = Element {
        space: Space::Global,
        buffer: buffer.name.clone(),
        address: 0,
        index: buffer.unwritten.first()?.start as i64,
        length: buffer.len as u64,
        element_bytes: buffer.element.bytes as u32,
    };
    let runs = buffer.unwritten.iter();
    let count: u64 = runs.map(|run: &Range<u64>| run.end - run.start).sum();
    let message: String = format!(
        "`{}` has {} that {} never written, from `{first}` on",
        buffer.name,
        counted(count, "element"),
        if count == 1 { "was" } else { "were" },
    );
    let cure: &str = "on a GPU they hold garbage: if they are results, launch enough blocks \
            to cover them, or loop over the grid";
    Some(Finding {
        element: Some(first),
        ..Finding::new(FindingKind::NeverWritten, message, cure)
    })
}

fn cells(buffer: &Contents) -> [String; 3] {
    let mut values: Vec<String> = buffer
        .elements()
        .take(SHOWN_AS_TEXT)
        .map(buffer.element.to_text)
        .collect();
    let unwritten = buffer.unwritten.iter().cloned().flatten();
    for index in unwritten.take_while(|&index: &u64| index < SHOWN_AS_TEXT as u64) {
        values[index as usize] = UNWRITTEN.into();
    }
    let are_short = values.iter().all(|value| value.len() <= 4);
    let lines = values.chunks(if are_short { 16 } else { 8 });
    let mut lines: Vec<_> = lines.map(|line| line.join(", ")).collect();
    if values.len() < buffer.len {
        let more = grouped(buffer.len - values.len());
        lines.push(format!("… and {more} more, which --json shows"));
    }
    [one_line(&buffer.name), buffer.kind(), lines.join(",\n")]
}
