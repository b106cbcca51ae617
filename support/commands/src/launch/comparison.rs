//! What came of one `--expect`, as text and as JSON.

use std::path::PathBuf;

use serde_json::{Value, json};
use warpwise_values::Mismatch;

use crate::report::{counted, grouped, one_line};

pub struct Comparison {
    pub buffer: String,
    pub file: PathBuf,
    pub mismatch: Option<Mismatch>,
}

impl Comparison {
    pub fn to_text(&self) -> String {
        let [buffer, file]: [String; 2] =
            [&*self.buffer, &*self.file.to_string_lossy()].map(one_line);
        match &self.mismatch {
            None => format!("`{buffer}` agrees with {file}."),
            Some(mismatch) => format!(
                "`{buffer}` differs from {file} in {} of {}.\n  The first: {}.",
                grouped(mismatch.differing),
                counted(mismatch.len as u64, "element"),
                one_line(&mismatch.to_string())
            ),
        }
    }

    pub fn to_json(&self) -> Value {
        let first = |mismatch: &Mismatch| {
            json!({
                "index": mismatch.index,
                "position": mismatch.position,
                "found": mismatch.found.as_deref().map(mismatch.element.to_json),
                "expected": (mismatch.element.to_json)(&mismatch.expected),
            })
        };
        json!({
            "buffer": self.buffer,
            "file": self.file.to_string_lossy(),
            "differing": self.mismatch.as_ref().map_or(0, |mismatch: &Mismatch| mismatch.differing),
            "first": self.mismatch.as_ref().map(first),
        })
    }
}
