//! From text to rows of cells.

use csv::{ReaderBuilder, StringRecord};

use super::date::is_date;
use super::delimiter::{COMMA, Delimiter, find_delimiter, is_comment, is_data};
use super::{Problem, quoted};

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

    /// Empty cells count.
    pub fn width(&self) -> usize {
        self.cells.len()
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
        self.rows_and_comments_from(1)
    }

    /// Those from `line` on that are no comments.
    pub fn rows_from(&self, line: usize) -> impl Iterator<Item = Row> {
        (self.rows_and_comments_from(line)).filter(|row: &Row| !row.is_comment)
    }

    fn rows_and_comments_from(&self, first: usize) -> impl Iterator<Item = Row> {
        let lines = (1..).zip(self.text.lines()).skip(first - 1);
        let rows = lines.map(|(line, text): (usize, &str)| Row {
            line,
            is_comment: is_comment(text),
            cells: self.split(text),
        });
        rows.filter(|row: &Row| row.filled().next().is_some())
    }

    /// In a table of one column, `""` is how pandas tells an empty cell from a blank line.
    pub fn first_empty_quotes(&self, below: usize) -> Option<usize> {
        let is_empty = |(line, text): &(usize, &str)| *line > below && *text == "\"\"";
        Some((1..).zip(self.text.lines()).find(is_empty)?.0)
    }

    fn split(&self, line: &str) -> StringRecord {
        match self.delimiter {
            // A space that does not break is inside a number, between its thousands.
            Delimiter::Spaces => line
                .split_ascii_whitespace()
                .filter(|&cell| cell != "#")
                .collect(),
            Delimiter::None => [line].into_iter().collect(),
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
                    && !is_date(whole)
            })
        };
        let commas_could_be_decimal = data
            .clone()
            .all(|(_, line)| has_decimal_comma(line) || !line.contains(','));
        let some_line_is_one_cell = data.clone().any(|(_, line)| !line.contains(','));
        if !commas_could_be_decimal
            && let Some((number, line)) = data.clone().next()
            && is_grouped_in_thousands(line)
        {
            let cause: String = format!(
                "{} could be several numbers, or one with commas between its thousands; \
                 write it without thousands",
                quoted(line.trim())
            );
            return Err(Problem::on(number, cause));
        }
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
            self.delimiter = Delimiter::None;
        } else if header.is_none_or(|line| !line.contains(',')) {
            let first: String = quoted(first.trim());
            let cause = format!(
                "{first} could be two numbers, or one with a decimal comma; \
                 put one number on each line, under a one-word header or with decimal points"
            );
            return Err(Problem::on(number, cause));
        }
        Ok(())
    }
}

/// `1,000,000`, but not `100,200,300`: only a group of thousands starts with a needless 0.
fn is_grouped_in_thousands(line: &str) -> bool {
    let whole: &str = line.trim().split('.').next().unwrap_or_default();
    let Some((first, groups)) = whole.trim_start_matches('-').split_once(',') else {
        return false;
    };
    (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && groups
            .split(',')
            .all(|group: &str| group.len() == 3 && group.parse::<u16>().is_ok())
        && whole.contains(",0")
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
