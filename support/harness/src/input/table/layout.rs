//! Finding plain numbers among a sheet's titles, headers, labels and remarks.

use super::date::is_date;
use super::delimiter::Delimiter;
use super::number::{is_numeric, resembles_a_value};
use super::rows::{Row, Sheet};
use super::{Problem, totals};

/// These two keep the passes over the sheet few.
const LONGEST_TITLE: usize = 20;
const MOST_INDEX_COLUMNS: usize = 4;

pub struct Layout {
    /// The last row of words above the numbers.
    header: Option<Row>,
    pub first: Row,
    /// The columns that hold no data, in order.
    pub ignored: Vec<usize>,
}

impl Layout {
    pub fn find(sheet: &Sheet) -> Result<Self, Problem> {
        let ignored: Vec<usize> = columns_of_words(sheet);
        let columns = |row: &Row| columns_of(row, &ignored);
        let values = |row: &Row| -> Vec<bool> {
            let resembles = |column: usize| resembles_a_value(row.cell(column));
            columns(row).into_iter().map(resembles).collect()
        };

        // Above the first row of numbers: the last row of words, and the row after that.
        let [mut header, mut doubtful, mut first]: [Option<Row>; 3] = [None, None, None];
        for row in sheet
            .rows_from(1)
            .filter(|row: &Row| !columns(row).is_empty())
        {
            if row.line <= LONGEST_TITLE && is_numbered_header(sheet, &row) {
                (header, doubtful) = (Some(row), None);
            } else if (columns(&row).iter()).all(|&column: &usize| is_numeric(row.cell(column))) {
                first = Some(row);
                break;
            } else if values(&row).contains(&true) {
                doubtful.get_or_insert(row);
            } else {
                (header, doubtful) = (Some(row), None);
            }
        }

        // A first row with a typo in it must not pass for a title.
        let fits = |row: &Row| {
            (first.as_ref()).is_none_or(|first: &Row| columns(first).len() == columns(row).len())
        };
        let is_damaged_data =
            |row: &Row| values(row)[0] || fits(row) || header.as_ref().is_some_and(fits);
        let first: Row =
            (doubtful.filter(is_damaged_data).or(first)).ok_or_else(Problem::no_numbers)?;
        Ok(Self {
            header,
            first,
            ignored,
        })
    }

    pub fn columns(&self) -> Vec<usize> {
        columns_of(&self.first, &self.ignored)
    }

    /// pandas and R number the rows in a first column with no name, which pandas calls `Unnamed: 0`
    /// if it reads that file and saves it again. Unless it counts from 0, it may be data that is needed.
    pub fn leave_out_index(&mut self, sheet: &Sheet, wanted: usize) {
        let Some(header) = &self.header else { return };
        let is_unnamed = |column: &usize| {
            header.cell(*column).is_empty() || header.cell(*column).starts_with("Unnamed: ")
        };
        let columns: Vec<usize> = self.columns();
        let unnamed: usize = columns.iter().copied().take_while(is_unnamed).count();
        if unnamed == columns.len() || unnamed > MOST_INDEX_COLUMNS {
            return;
        }
        for (place, &column) in columns[..unnamed].iter().enumerate() {
            let indices = || {
                let rows = sheet.rows_from(self.first.line);
                rows.filter(|row: &Row| !totals::is_labelled(row))
                    .map(|row: Row| row.cell(column).parse::<usize>().ok())
            };
            let is_index: bool = match columns.len() - place > wanted {
                true => indices().all(|index: Option<usize>| index.is_some()),
                false => (0..)
                    .zip(indices())
                    .all(|(n, index): (usize, Option<usize>)| index == Some(n)),
            };
            // A title that stands over a later column is no header.
            if is_index && (columns[unnamed..].iter()).all(|column: &usize| !is_unnamed(column)) {
                self.ignored.push(column);
                self.ignored.sort_unstable();
            }
        }
    }

    /// The first row decides which columns count, so a cell that it lacks would go unnoticed.
    pub fn refuse_empty_cell(&self, sheet: &Sheet, wanted: usize) -> Result<(), Problem> {
        let empty = |row: &Row, column: usize| {
            Err(Problem::on(
                row.line,
                format!("column {} is empty", column + 1),
            ))
        };
        let columns: Vec<usize> = self.columns();
        let is_missing = |column: &usize| {
            self.first.cell(*column).is_empty() && self.ignored.binary_search(column).is_err()
        };
        let top: usize = (self.header.as_ref()).map_or(0, |header: &Row| header.line);
        if let Some(line) = sheet
            .first_empty_quotes(top)
            .filter(|_: &usize| columns.len() == 1)
        {
            return Err(Problem::on(line, "its cell is empty"));
        }
        // A row with nothing but its label.
        if let Some(header) = &self.header
            && let Some(row) = sheet.rows_from(header.line + 1).next()
            && row.line < self.first.line
            && row.width() > columns[0]
            && columns_of(&row, &self.ignored).is_empty()
        {
            return empty(&row, columns[0]);
        }

        let second: Option<Row> = sheet.rows_from(self.first.line + 1).next();
        let has_only_index: bool = columns == [0]
            && self.first.cell(0) == "0"
            && (self.header.as_ref()).is_some_and(|header: &Row| header.cell(0).is_empty());
        let missing: Option<usize> = if columns.len() < wanted || has_only_index {
            let others = [&self.header, &second].into_iter().flatten();
            (others
                .flat_map(Row::filled)
                .map(|(column, _): (usize, &str)| column))
            .chain(columns[0]..self.first.width())
            .find(is_missing)
        } else if second.is_none() && (wanted == 1 || self.header.is_none()) {
            // A column may be left blank as a margin, but only other rows can show that.
            let is_margin = |column: &usize| {
                (self.header.as_ref()).is_some_and(|header: &Row| {
                    header.cell(*column).is_empty() && header.width() >= self.first.width()
                })
            };
            (columns[0]..columns[columns.len() - 1])
                .find(|column: &usize| is_missing(column) && !is_margin(column))
        } else {
            (second.iter().filter(|row: &&Row| !totals::is_labelled(row)))
                .flat_map(|row: &Row| columns_of(row, &self.ignored))
                .find(|column: &usize| is_missing(column) && *column < self.first.width())
        };
        missing.map_or(Ok(()), |column: usize| empty(&self.first, column))
    }
}

fn columns_of(row: &Row, ignored: &[usize]) -> Vec<usize> {
    (row.filled().map(|(column, _): (usize, &str)| column))
        .filter(|column: &usize| ignored.binary_search(column).is_err())
        .collect()
}

/// pandas heads columns that have no names with `,0,1,2`, above rows that start with their index.
fn is_numbered_header(sheet: &Sheet, row: &Row) -> bool {
    let counts =
        |(n, (column, cell)): (usize, (usize, &str))| column == n + 1 && cell == n.to_string();
    let has_index = |next: Row| !next.cell(0).is_empty() && next.width() == row.width();
    row.filled().enumerate().all(counts)
        && sheet.rows_from(row.line + 1).next().is_some_and(has_index)
}

/// The columns that have words or dates in several rows, and never a value.
fn columns_of_words(sheet: &Sheet) -> Vec<usize> {
    // After a space, a word may change the number's meaning: `5 million`.
    let words_count: bool = sheet.delimiter() != Delimiter::Spaces;
    let mut counts: Vec<Option<usize>> = Vec::new();
    for row in sheet.rows_from(1) {
        for (column, cell) in row.filled() {
            counts.resize(counts.len().max(column + 1), Some(0));
            counts[column] =
                counts[column].and_then(|count: usize| match resembles_a_value(cell) {
                    true => is_date(cell).then_some(count + 1),
                    false => Some(count + usize::from(words_count)),
                });
        }
    }
    (0..counts.len())
        .filter(|&column: &usize| counts[column] > Some(1))
        .collect()
}
