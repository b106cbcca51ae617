//! Rows that sum up the others, and so are no data.

use super::number::resembles_a_value;
use super::rows::Row;
use super::{Note, quoted};

const TOTALS: [&str; 10] = [
    "total",
    "totals",
    "totale",
    "totaal",
    "gesamt",
    "summe",
    "somme",
    "итого",
    "合计",
    "合計",
];
/// These count only as the whole of a row's first cell. `All` is pandas's word.
const SUMMARIES: [&str; 6] = ["sum", "all", "average", "avg", "mean", "median"];

#[derive(Clone, Copy, PartialEq)]
enum Label {
    Total,
    Subtotal,
    Summary,
}

/// Subtotals anywhere, and the totals and summaries that end a table. Among the other rows such a
/// word may be a name.
#[derive(Default)]
pub struct Totals {
    last_data_line: Option<usize>,
    has_labels: bool,
}

impl Totals {
    pub fn learn_from(&mut self, row: &Row) {
        if is_labelled(row) {
            self.has_labels = true;
        } else {
            self.last_data_line = Some(row.line);
        }
    }

    pub fn include(&self, row: &Row) -> bool {
        self.has_labels
            && self.last_data_line.is_some_and(|last: usize| {
                row.line > last || matches!(label(row), Some((Label::Subtotal, _)))
            })
    }

    /// Tells of the first few rows that are left out, or that are kept in spite of their label.
    pub fn tell(&self, rows: impl Iterator<Item = Row>, note: Note) {
        if !self.has_labels {
            return;
        }
        let mut remarks = rows.filter_map(|row: Row| {
            let (label, text): (Label, &str) = label(&row)?;
            let fate: &str = match label {
                _ if self.include(&row) => "is left out",
                Label::Total => "is read as data, since it does not end a table",
                _ => return None,
            };
            Some(format!(
                "line {}, labelled {}, {fate}",
                row.line,
                quoted(text)
            ))
        });
        remarks.by_ref().take(3).for_each(note);
        if let more @ 1.. = remarks.count() {
            note(format!("the same goes for {more} more of its lines"));
        }
    }
}

pub fn is_labelled(row: &Row) -> bool {
    label(row).is_some()
}

fn label(row: &Row) -> Option<(Label, &str)> {
    let is_word = |cell: &str| cell.contains(char::is_alphabetic) && !resembles_a_value(cell);
    let (place, (_, cell)): (usize, (usize, &str)) =
        (row.filled().enumerate()).find(|(_, (_, cell)): &(usize, (usize, &str))| is_word(cell))?;
    let text: String = cell.to_lowercase().replace("sub-", "sub");
    let words: Vec<&str> = (text.split(|c: char| !c.is_alphanumeric()))
        .filter(|word: &&str| !word.is_empty())
        .collect();
    // After the numbers, `total loss` is a remark.
    let label: Label = match (place, &words[..]) {
        (0, ["subtotal", ..] | [.., "subtotal"]) | (_, ["subtotal"]) => Label::Subtotal,
        (0, [word, ..]) | (_, [word]) if TOTALS.contains(word) => Label::Total,
        (0, [.., "total"]) => Label::Total,
        (0, [word]) if SUMMARIES.contains(word) => Label::Summary,
        _ => return None,
    };
    Some((label, cell))
}
