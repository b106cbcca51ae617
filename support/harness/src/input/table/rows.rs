//! From text to rows of cells.

use csv::{ReaderBuilder, StringRecord};

use super::Problem;

#[derive(Clone, Copy, PartialEq)]
pub enum Delimiter {
    Byte(u8),
    Spaces,
}

const COMMA: Delimiter = Delimiter::Byte(b',');

pub struct Sheet {
    text: String,
    delimiter: Delimiter,
}

/// A line with something in it.
pub struct Row {
    pub line: usize,
    /// It began with `#`. Its cells may still be a header, which is how NumPy writes one.
    pub is_comment: bool,
    cells: StringRecord,
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        let cell = self.cells.get(column).unwrap_or_default().trim();
        let cell = if self.is_comment {
            cell.trim_start_matches('#')
        } else {
            cell
        };
        // The CSV reader leaves the quotes of a cell that has a space before them.
        let unquoted = cell
            .strip_prefix('"')
            .and_then(|cell| cell.strip_suffix('"'));
        unquoted.unwrap_or(cell).trim()
    }

    pub fn filled(&self) -> impl Iterator<Item = (usize, &str)> {
        let cells = (0..self.cells.len()).map(|column| (column, self.cell(column)));
        cells.filter(|(_, cell)| !cell.is_empty())
    }
}

impl Sheet {
    pub fn new(text: String) -> Self {
        let delimiter = find_delimiter(&text);
        Self { text, delimiter }
    }

    pub fn delimiter(&self) -> Delimiter {
        self.delimiter
    }

    pub fn rows(&self) -> impl Iterator<Item = Row> {
        let rows = (1..).zip(self.text.lines()).map(|(line, text)| Row {
            line,
            is_comment: is_comment(text),
            cells: self.split(text),
        });
        rows.filter(|row| row.filled().next().is_some())
    }

    fn split(&self, line: &str) -> StringRecord {
        match self.delimiter {
            // A space that does not break is inside a number, between its thousands.
            Delimiter::Spaces => line
                .split_ascii_whitespace()
                .filter(|&cell| cell != "#")
                .collect(),
            Delimiter::Byte(byte) if !line.contains('"') => line.split(char::from(byte)).collect(),
            Delimiter::Byte(byte) => split_quoted(line, byte),
        }
    }

    /// In a single column, a comma is part of a number. This tells that from a row of numbers,
    /// and refuses a file that could be either.
    pub fn expect_one_column_or_row(&mut self) -> Result<(), Problem> {
        if self.delimiter != COMMA {
            return Ok(());
        }
        let mut data = (1..)
            .zip(self.text.lines())
            .filter(|(_, line)| is_data(line));
        let has_decimal_comma = |line: &str| {
            let parts = line.trim().split_once(',');
            parts.is_some_and(|(whole, fraction)| {
                whole.ends_with(|c: char| c.is_ascii_digit())
                    && fraction.starts_with(|c: char| c.is_ascii_digit())
                    && !fraction.contains([',', '.'])
                    && !whole.contains('.')
            })
        };
        let commas_could_be_decimal = data
            .clone()
            .all(|(_, line)| has_decimal_comma(line) || !line.contains(','));
        let some_line_is_one_cell = data.clone().any(|(_, line)| !line.contains(','));
        let (true, Some((number, first))) = (commas_could_be_decimal, data.next()) else {
            return Ok(());
        };
        let header = self
            .text
            .lines()
            .take(number - 1)
            .filter(|line| !line.trim().is_empty())
            .last();
        let one_word_header = header.is_some_and(|line| !line.trim().contains([',', ' ']));
        if some_line_is_one_cell || one_word_header {
            self.delimiter = Delimiter::Byte(b';');
        } else if header.is_none_or(|line| !line.contains(',')) {
            let first: String = first.trim().chars().take(40).collect();
            let cause = format!(
                "{first:?} could be two numbers, or one with a decimal comma; \
                 put one number on each line, under a one-word header or with decimal points"
            );
            return Err(Problem::on(number, cause));
        }
        Ok(())
    }
}

fn split_quoted(line: &str, delimiter: u8) -> StringRecord {
    let mut reader = ReaderBuilder::new();
    reader
        .delimiter(delimiter)
        .has_headers(false)
        .buffer_capacity(line.len());
    let record = reader.from_reader(line.as_bytes()).into_records().next();
    record.and_then(Result::ok).unwrap_or_default()
}

/// A spreadsheet's `#N/A` or `#DIV/0!` is no comment, but a cell that went wrong.
fn is_comment(line: &str) -> bool {
    let errors = ["N/A", "DIV/0", "VALUE", "REF", "NUM", "NAME", "NULL", "###"];
    let rest = line.trim_start().strip_prefix('#');
    let is_code_fence = line.starts_with("```");
    is_code_fence || rest.is_some_and(|rest| !errors.iter().any(|error| rest.starts_with(error)))
}

/// A line with digits and no words.
fn is_data(line: &str) -> bool {
    let is_word = |c: char| c.is_alphabetic() && !matches!(c, 'e' | 'E');
    line.contains(|c: char| c.is_ascii_digit()) && !line.contains(is_word) && !is_comment(line)
}

/// Judges by the lines of numbers, since a title may hold any punctuation.
fn find_delimiter(text: &str) -> Delimiter {
    let any_data = text.lines().any(is_data);
    let last = text.lines().rfind(|line| !line.trim().is_empty());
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
    // In `1,5 2,5` the spaces part the numbers. In `1, 5` the comma does.
    let spaces_part_numbers = sample.iter().any(|line| {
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
            && !sample.iter().any(|line| is_aligned_by_tabs(line)) =>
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
