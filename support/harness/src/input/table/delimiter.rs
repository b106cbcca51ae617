//! Finding what parts the cells of a line.

use super::date::is_date;

#[derive(Clone, Copy, PartialEq)]
pub enum Delimiter {
    Byte(u8),
    Spaces,
    /// Each line is one cell.
    None,
}

pub const COMMA: Delimiter = Delimiter::Byte(b',');

/// A spreadsheet's `#N/A` or `#DIV/0!` is no comment, but a cell that went wrong.
pub fn is_comment(line: &str) -> bool {
    let errors = ["N/A", "DIV/0", "VALUE", "REF", "NUM", "NAME", "NULL", "###"];
    let rest = line.trim_start().strip_prefix('#');
    let is_code_fence = line.starts_with("```");
    is_code_fence || rest.is_some_and(|rest| !errors.iter().any(|error| rest.starts_with(error)))
}

/// A line with digits and no words.
pub fn is_data(line: &str) -> bool {
    let is_word = |c: char| c.is_alphabetic() && !matches!(c, 'e' | 'E');
    line.contains(|c: char| c.is_ascii_digit()) && !line.contains(is_word) && !is_comment(line)
}

/// Judges by the lines of numbers, since a title may hold any punctuation.
pub fn find_delimiter(text: &str) -> Delimiter {
    let any_data = text.lines().any(is_data);
    let last: Option<&str> =
        (text.lines()).rfind(|line: &&str| !line.trim().is_empty() && !is_comment(line));
    let sample = text.lines().filter(|&line| {
        if any_data {
            is_data(line)
        } else {
            Some(line) == last
        }
    });
    let unquoted = |line: &str| {
        line.trim()
            .split('"')
            .step_by(2)
            .collect::<Vec<_>>()
            .join("0")
    };
    let sample: Vec<String> = sample.rev().take(1000).map(unquoted).collect();

    let used = |byte: u8| sample.iter().any(|line| line.contains(char::from(byte)));
    // In `1,5 2,5` the spaces part the numbers. In `1, 5` and `2024-01-31 09:30,5` the comma does.
    let spaces_part_numbers = sample.iter().any(|line| {
        let cells = line
            .split(',')
            .map(|cell: &str| if is_date(cell.trim()) { "0" } else { cell });
        let line: String = cells.collect::<Vec<&str>>().join(",");
        let words: Vec<_> = line.split_ascii_whitespace().collect();
        any_data
            && words
                .windows(2)
                .any(|pair| !pair[0].ends_with(',') && !pair[1].starts_with(','))
    });
    let tab_after_comma = sample.iter().any(|line| line.contains(",\t"));
    match [b';', b'|'].into_iter().find(|&byte| used(byte)) {
        Some(byte) => Delimiter::Byte(byte),
        None if used(b'\t')
            && !tab_after_comma
            && (!sample.iter().any(|line| is_aligned_by_tabs(line)) || has_a_tab_a_cell(text)) =>
        {
            Delimiter::Byte(b'\t')
        }
        None if used(b',') && !spaces_part_numbers => COMMA,
        None => Delimiter::Spaces,
    }
}

/// Several tabs in a row line up columns that were typed by hand.
fn is_aligned_by_tabs(line: &str) -> bool {
    line.contains("\t\t")
}

/// Whether tabs in a row stand around an empty cell after all: every line has as many tabs as one
/// that is not lined up, or there is only one line, and it has single tabs too.
fn has_a_tab_a_cell(text: &str) -> bool {
    let lines = || {
        text.lines()
            .filter(|line: &&str| line.trim().contains('\t'))
    };
    let tabs = |line: &str| line.matches('\t').count();
    if let Some(full) = lines().find(|line: &&str| !is_aligned_by_tabs(line)) {
        let count: usize = tabs(full);
        return lines().all(|line: &str| tabs(line) == count);
    }
    let has_single_tab =
        |line: &str| (line.trim().split("\t\t")).any(|part: &str| part.trim().contains('\t'));
    lines().count() == 1 && lines().all(has_single_tab)
}
