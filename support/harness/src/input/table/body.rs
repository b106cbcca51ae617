//! Finding the numbers among a table's titles, headers and remarks.

use super::Problem;
use super::number::{Notation, is_numeric, resembles_a_value};
use super::rows::{Delimiter, Row, Sheet};
use crate::input::Number;

/// Where the numbers are, below any title and header.
pub struct Body {
    pub first_line: usize,
    pub columns: Vec<usize>,
    /// Columns of names or remarks, in order. Anything elsewhere is an error.
    ignored: Vec<usize>,
}

impl Body {
    pub fn of_plain_numbers(sheet: &Sheet) -> Result<Self, Problem> {
        let ignored = columns_of_words(sheet);
        let columns = |row: &Row| -> Vec<usize> {
            let filled = row.filled().map(|(column, _)| column);
            filled
                .filter(|column| ignored.binary_search(column).is_err())
                .collect()
        };
        let values = |row: &Row| -> Vec<bool> {
            let resembles = |column| resembles_a_value(row.cell(column));
            columns(row).into_iter().map(resembles).collect()
        };

        // Above the first row of numbers: the last row of words, and the row after that.
        let (mut header, mut doubtful, mut first) = (None, None, None);
        for row in sheet
            .rows()
            .filter(|row| !row.is_comment && !columns(row).is_empty())
        {
            if columns(&row)
                .iter()
                .all(|&column| is_numeric(row.cell(column)))
            {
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
            first
                .as_ref()
                .is_none_or(|first| columns(first).len() == columns(row).len())
        };
        let is_damaged_data =
            |row: &Row| values(row)[0] || fits(row) || header.as_ref().is_some_and(fits);
        let first = doubtful.filter(is_damaged_data).or(first);
        let first = first.ok_or(Problem(None, "there are no numbers in it".to_owned()))?;
        Ok(Self {
            first_line: first.line,
            columns: columns(&first),
            ignored,
        })
    }

    pub fn under_header(sheet: &Sheet, names: &[&str]) -> Result<Self, Problem> {
        let find = |row: &Row, name: &str| -> Vec<usize> {
            let named = row
                .filled()
                .filter(|(_, cell)| cell.eq_ignore_ascii_case(name));
            named.map(|(column, _)| column).collect()
        };
        let missing = |row: &Row| {
            names
                .iter()
                .filter(|name| find(row, name).is_empty())
                .count()
        };
        let wanted = names.join(", ");
        let header = sheet.rows().take(100).min_by_key(missing);
        let header = header.filter(|row| missing(row) < names.len());
        let header = header.ok_or(Problem(
            None,
            format!("there is no header with the columns {wanted}"),
        ))?;

        let column = |name: &&str| match find(&header, name)[..] {
            [column] => Ok(column),
            [] => Err(Problem::on(
                header.line,
                format!("there is no column {name}; the table needs {wanted}"),
            )),
            _ => Err(Problem::on(
                header.line,
                format!("the column {name} is there twice"),
            )),
        };
        let columns = names.iter().map(column).collect::<Result<Vec<_>, _>>()?;
        let last = header.filled().last().map_or(0, |(column, _)| column);
        Ok(Self {
            first_line: header.line + 1,
            ignored: (0..=last)
                .filter(|column| !columns.contains(column))
                .collect(),
            columns,
        })
    }

    /// Calls `each` with the line number and the numbers of every row.
    pub fn for_each<T: Number>(
        &self,
        sheet: &Sheet,
        mut each: impl FnMut(usize, &[T]) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        let rows = || {
            sheet
                .rows()
                .filter(|row| row.line >= self.first_line && !row.is_comment)
        };
        let mut notation = Notation::new(sheet.delimiter());
        for row in rows() {
            self.columns
                .iter()
                .for_each(|&column| notation.learn_from(row.cell(column)));
        }

        let mut values = Vec::new();
        for row in rows() {
            values.clear();
            for &column in &self.columns {
                let value = notation.parse(row.cell(column));
                values.push(value.map_err(|cause| {
                    Problem::on(row.line, format!("column {} {cause}", column + 1))
                })?);
            }
            let others = row
                .filled()
                .filter(|(column, _)| self.ignored.binary_search(column).is_err());
            if others.count() > values.len() {
                return Err(Problem::on(
                    row.line,
                    "it has more columns than the lines above it",
                ));
            }
            each(row.line, &values)?;
        }
        Ok(())
    }
}

/// The columns that have words in several rows, and never a value.
fn columns_of_words(sheet: &Sheet) -> Vec<usize> {
    // After a space, a word may change the number's meaning: `5 million`.
    if sheet.delimiter() == Delimiter::Spaces {
        return Vec::new();
    }
    let mut words: Vec<Option<usize>> = Vec::new();
    for row in sheet.rows().filter(|row| !row.is_comment) {
        for (column, cell) in row.filled() {
            words.resize(words.len().max(column + 1), Some(0));
            words[column] = words[column]
                .filter(|_| !resembles_a_value(cell))
                .map(|count| count + 1);
        }
    }
    (0..words.len())
        .filter(|&column| words[column] > Some(1))
        .collect()
}
