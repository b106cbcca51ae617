//! Reading the numbers of a sheet, row by row.

use super::layout::Layout;
use super::number::Notation;
use super::rows::{Row, Sheet};
use super::totals::Totals;
use super::{Note, Problem};
use crate::input::Number;

/// Where the numbers are, below any title and header.
pub struct Body {
    pub first_line: usize,
    pub columns: Vec<usize>,
    /// Columns of names or remarks, in order. Anything elsewhere is an error.
    ignored: Vec<usize>,
}

impl Body {
    /// `wanted` is how many columns the caller expects, if there are several rows.
    pub fn of_plain_numbers(sheet: &Sheet, wanted: usize) -> Result<Self, Problem> {
        let mut layout: Layout = Layout::find(sheet)?;
        layout.leave_out_index(sheet, wanted);
        layout.refuse_empty_cell(sheet, wanted)?;
        Ok(Self {
            first_line: layout.first.line,
            columns: layout.columns(),
            ignored: layout.ignored,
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
        note: Note,
        mut each: impl FnMut(usize, &[T]) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        let rows = || sheet.rows_from(self.first_line);
        let (mut notation, mut totals): (Notation, Totals) =
            (Notation::new(sheet.delimiter()), Totals::default());
        for row in rows() {
            totals.learn_from(&row);
            self.columns
                .iter()
                .for_each(|&column| notation.learn_from(row.cell(column)));
        }

        let mut values = Vec::new();
        for row in rows().filter(|row: &Row| !totals.include(row)) {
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
        totals.tell(rows(), note);
        Ok(())
    }
}
