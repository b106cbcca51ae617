//! Finds in the source what a failed index or range was applied to.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;

use super::message::Part;
use super::{Message, Trap};
use crate::Job;
use crate::llvm::{Line, Module};

/// Must run after inlining, and while the lines still have their columns.
pub fn name_slices(module: &Module, job: &Job) {
    let mut files: HashMap<PathBuf, Vec<String>> = HashMap::new();
    let read = |file: &PathBuf| {
        fs::read_to_string(file)
            .unwrap_or_default()
            .trim_start_matches('\u{feff}')
            .lines()
            .map(String::from)
            .collect()
    };
    for (instruction, mut trap) in Trap::all_described(module) {
        if let Some(Part::Text(start)) = trap.message.0.first_mut()
            && (start.starts_with("index(") || start.starts_with("range("))
            && let Some(Line {
                file,
                number,
                column,
            }) = instruction.frames().find(|line: &Line| job.is_own(line))
            && let Some(line) = files
                .entry(file)
                .or_insert_with_key(read)
                .get(number as usize - 1)
            && let Some(name) = indexed_at(line, column)
        {
            *start = start.replacen("\"\"", &Message::quoted(name).assembly(), 1);
            trap.replace(instruction);
        }
    }
}

/// rustc places `a.b[i]` at its start, or at its bracket. `None` unless it is certain.
fn indexed_at(line: &str, column: u32) -> Option<&str> {
    let in_path = |c: char| c.is_alphanumeric() || c == '_' || c == '.';
    let at: usize = column.checked_sub(1)? as usize;
    let bracket: &str = line.get(at..)?.trim_start_matches(in_path);
    let end: usize = line.len() - bracket.len();
    let start: usize = if end == at {
        line[..at].trim_end_matches(in_path).len()
    } else {
        at
    };
    // In `a[i][j]`, both checks may have one place.
    let mut depth: i32 = 0;
    let (_, after): (&str, &str) = bracket.strip_prefix('[')?.split_once(|c: char| {
        depth += i32::from(c == '[') - i32::from(c == ']');
        depth < 0
    })?;
    let is_ambiguous: bool = end != at && after.trim_start_matches(in_path).starts_with('[');
    let name: &str = line[start..end].rsplit("..").next()?;
    (!is_ambiguous && name.starts_with(|c: char| c.is_alphabetic() || c == '_')).then_some(name)
}
