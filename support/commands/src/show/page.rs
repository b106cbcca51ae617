//! Code in two columns, or in one where the terminal is narrow.

use std::env;

use console::Term;

use super::twins::Row;
use super::wrap;
use crate::sources::Item;

const HEADINGS: [&str; 2] = ["CUDA C", "Rust"];
const DIVIDER: &str = " │ ";

/// With less, two columns would wrap most of their lines.
const WIDTH_FOR_TWO: usize = 120;
const LEAST_WIDTH: usize = 20;
/// For a file: room for two lines of any source.
const WIDTH_WITHOUT_TERMINAL: usize = 240;

/// Standard error still tells the width when the output goes to a pager.
pub fn terminal_width() -> usize {
    let chosen = env::var("COLUMNS")
        .ok()
        .and_then(|text| text.trim().parse().ok());
    let measured = || {
        [Term::stdout(), Term::stderr()]
            .iter()
            .find_map(Term::size_checked)
    };
    let width = chosen
        .filter(|&width| width > 0)
        .or_else(|| measured().map(|(_, columns)| columns));
    width
        .map_or(WIDTH_WITHOUT_TERMINAL, usize::from)
        .max(LEAST_WIDTH)
}

#[derive(Default)]
pub struct Page {
    introduction: Vec<String>,
}

impl Page {
    pub fn say(&mut self, sentence: impl Into<String>) {
        self.introduction.push(sentence.into());
    }

    pub fn render(&self, rows: &[Row], width: usize) -> String {
        let sentences = self.introduction.iter();
        let mut lines: Vec<_> = sentences.map(|text| textwrap::fill(text, width)).collect();
        match column_widths(rows, width) {
            Some(widths) => {
                lines.push(String::new());
                lines.extend(beside(
                    HEADINGS.map(|heading| vec![heading.to_owned()]),
                    widths[0],
                ));
                for row in rows {
                    lines.extend(beside(
                        [0, 1].map(|side| cell(&row[side], widths[side])),
                        widths[0],
                    ));
                }
            }
            None => lines.extend(rows.iter().flatten().flat_map(|items| cell(items, width))),
        }
        lines.join("\n")
    }
}

/// `None` if the code should be stacked. A column that needs less than half leaves the other more.
fn column_widths(rows: &[Row], width: usize) -> Option<[usize; 2]> {
    let [c, rust] = [0, 1].map(|side| {
        let lines = rows.iter().flat_map(|row| cell(&row[side], width));
        lines.map(|line| line.chars().count()).max()
    });
    let (c, rust, room) = (c?, rust?, width - DIVIDER.chars().count());
    let left = c.min((room / 2).max(room.saturating_sub(rust)));
    (c + rust <= room || width >= WIDTH_FOR_TWO).then_some([left, room - left])
}

fn beside([left, right]: [Vec<String>; 2], left_width: usize) -> Vec<String> {
    let line = |index| {
        let [left, right] = [&left, &right].map(|side| side.get(index).map_or("", String::as_str));
        format!("{left:left_width$}{DIVIDER}{right}")
            .trim_end()
            .to_owned()
    };
    (0..left.len().max(right.len())).map(line).collect()
}

/// Each item under a blank line and the place that it comes from.
fn cell(items: &[&Item], width: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for item in items {
        let labelled = format!("\n── {}:{}\n{}", item.file, item.first_line, item.text);
        lines.extend(wrap::code(&labelled, width));
    }
    lines
}
