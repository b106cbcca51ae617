//! The one reader for tables of numbers, as people, spreadsheets and programs save them. Each
//! function's `note` is told what the user should know of how the file was read.

mod body;
mod date;
mod decode;
mod delimiter;
mod layout;
mod list;
mod matrix;
mod npy;
mod number;
mod rows;
#[cfg(test)]
mod tests;
mod totals;

use std::path::Path;

use anyhow::Result;
use warpwise_words::one_line;

use super::{Number, read_bytes};
use crate::error::bad_input;
use body::Body;
use matrix::Matrix;
use rows::Sheet;

pub const MOST_BYTES: usize = 64 << 20;

/// What is wrong with a table, and on which line if on any one.
#[derive(Debug)]
struct Problem(Option<usize>, String);

impl Problem {
    fn on(line: usize, cause: impl Into<String>) -> Self {
        Self(Some(line), cause.into())
    }

    fn anywhere(cause: impl Into<String>) -> Self {
        Self(None, cause.into())
    }

    fn no_numbers() -> Self {
        Self::anywhere("there are no numbers in it")
    }
}

/// Enough of a user's text to know it by.
fn quoted(text: &str) -> String {
    format!("{:?}", text.chars().take(40).collect::<String>())
}

/// Takes a remark about the table, which does not stop the reading.
type Note<'a> = &'a dyn Fn(String);

enum Table<T> {
    /// Lines of cells, among which the numbers must still be found.
    Sheet(Sheet),
    /// A list in brackets, or NumPy's file.
    Matrix(Matrix<T>),
}

impl<T: Number> Table<T> {
    fn new(bytes: &[u8]) -> Result<Self, Problem> {
        if let Some(rest) = bytes.strip_prefix(npy::MAGIC) {
            return npy::read(rest).map(Self::Matrix);
        }
        let text: String = decode::text(bytes)?;
        Ok(list::read(&text)?.map_or_else(|| Self::Sheet(Sheet::new(text)), Self::Matrix))
    }
}

/// Two columns of numbers.
pub fn read_pairs(path: &Path, note: impl Fn(String)) -> Result<(Vec<f32>, Vec<f32>)> {
    read(path, &note, pairs)
}

/// One column of numbers, or one row.
pub fn read_series(path: &Path, note: impl Fn(String)) -> Result<Vec<f32>> {
    read(path, &note, series)
}

/// The numbers in the `bytes` of a file, of any type and shape, and that shape.
pub fn array_in<T: Number>(
    path: &Path,
    bytes: &[u8],
    width: usize,
    note: Note,
) -> Result<(Vec<T>, Vec<usize>)> {
    let Matrix { values, shape }: Matrix<T> = interpreted(
        path,
        Table::new(bytes),
        note,
        |table: Table<T>, note: Note| array(table, width, note),
    )?;
    Ok((values, shape))
}

/// Text that is no table, in any encoding that a table may have.
pub fn read_text(path: &Path, limit: usize) -> Result<String> {
    decode::text(&read_bytes(path, limit)?)
        .map_err(|Problem(_, cause)| bad_input!("{}: {cause}", path.display()))
}

/// The columns with these headers, in this order; others are left out. `convert` makes something
/// of each row, or says what is wrong with it.
pub fn read_named_columns<T, const N: usize>(
    path: &Path,
    names: [&str; N],
    note: impl Fn(String),
    convert: impl Fn([f32; N]) -> Result<T, String>,
) -> Result<Vec<T>> {
    read(path, &note, |table: Table<f32>, note: Note| {
        named_columns(table, names, note, convert)
    })
}

fn read<T: Number, U>(
    path: &Path,
    note: Note,
    interpret: impl FnOnce(Table<T>, Note) -> Result<U, Problem>,
) -> Result<U> {
    let table: Result<Table<T>, Problem> = Table::new(&read_bytes(path, MOST_BYTES)?);
    interpreted(path, table, note, interpret)
}

/// Puts the file's name before each remark and problem.
fn interpreted<T, U>(
    path: &Path,
    table: Result<Table<T>, Problem>,
    note: Note,
    interpret: impl FnOnce(Table<T>, Note) -> Result<U, Problem>,
) -> Result<U> {
    let name: &str = &one_line(&path.to_string_lossy());
    let note = |remark: String| note(format!("{name}: {remark}"));
    (table.and_then(|table: Table<T>| interpret(table, &note))).map_err(
        |Problem(line, cause): Problem| match line {
            Some(line) => bad_input!("{name}, line {line}: {cause}"),
            None => bad_input!("{name}: {cause}"),
        },
    )
}

fn pairs(table: Table<f32>, note: Note) -> Result<(Vec<f32>, Vec<f32>), Problem> {
    let sheet: Sheet = match table {
        Table::Sheet(sheet) => sheet,
        Table::Matrix(matrix) => {
            return Ok(matrix.rows_of()?.map(|[a, b]: [f32; 2]| (a, b)).unzip());
        }
    };
    let body: Body = Body::of_plain_numbers(&sheet, 2)?;
    if body.columns.len() != 2 {
        let found: usize = body.columns.len();
        let cause: String = format!("expected two columns of numbers, found {found}");
        return Err(Problem::on(body.first_line, cause));
    }
    let mut pairs: (Vec<f32>, Vec<f32>) = (Vec::new(), Vec::new());
    body.for_each(&sheet, note, |_: usize, values: &[f32]| {
        pairs.extend([(values[0], values[1])]);
        Ok(())
    })?;
    Ok(pairs)
}

fn array<T: Number>(table: Table<T>, width: usize, note: Note) -> Result<Matrix<T>, Problem> {
    let mut sheet: Sheet = match table {
        Table::Sheet(sheet) => sheet,
        Table::Matrix(matrix) => return Ok(matrix),
    };
    if width == 1 {
        sheet.expect_one_column_or_row()?;
    }
    let body: Body = Body::of_plain_numbers(&sheet, width)?;
    let mut values: Vec<T> = Vec::new();
    body.for_each(&sheet, note, |_: usize, row: &[T]| {
        values.extend_from_slice(row);
        Ok(())
    })?;
    let width: usize = match body.columns.len() {
        1 => values.len(),
        columns => columns,
    };
    Matrix::new(values, width)
}

fn series<T: Number>(table: Table<T>, note: Note) -> Result<Vec<T>, Problem> {
    let mut sheet: Sheet = match table {
        Table::Sheet(sheet) => sheet,
        Table::Matrix(matrix) => return matrix.into_series(),
    };
    sheet.expect_one_column_or_row()?;
    let body: Body = Body::of_plain_numbers(&sheet, 1)?;
    let mut series: Vec<T> = Vec::new();
    body.for_each(&sheet, note, |line: usize, values: &[T]| {
        if values.len() > 1 && !series.is_empty() {
            let cause = format!(
                "expected one column or one row of numbers, found rows of {}",
                values.len()
            );
            return Err(Problem::on(line, cause));
        }
        series.extend_from_slice(values);
        Ok(())
    })?;
    Ok(series)
}

fn named_columns<T, const N: usize>(
    table: Table<f32>,
    names: [&str; N],
    note: Note,
    convert: impl Fn([f32; N]) -> Result<T, String>,
) -> Result<Vec<T>, Problem> {
    let sheet: Sheet = match table {
        Table::Sheet(sheet) => sheet,
        Table::Matrix(matrix) => {
            let item = |(row, values): (usize, [f32; N])| {
                convert(values)
                    .map_err(|cause: String| Problem::anywhere(format!("row {row}: {cause}")))
            };
            let items: Vec<T> = (1..)
                .zip(matrix.rows_of()?)
                .map(item)
                .collect::<Result<_, _>>()?;
            note(format!(
                "it has no header, so its columns are taken as {}",
                names.join(", ")
            ));
            return Ok(items);
        }
    };
    let body = Body::under_header(&sheet, &names)?;
    let mut items = Vec::new();
    body.for_each(&sheet, note, |line, values| {
        let item = convert(std::array::from_fn(|column| values[column]));
        items.push(item.map_err(|cause| Problem::on(line, cause))?);
        Ok(())
    })?;
    if items.is_empty() {
        return Err(Problem::anywhere("there are no rows under the header"));
    }
    Ok(items)
}
