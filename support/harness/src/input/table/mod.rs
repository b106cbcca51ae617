//! The one reader for tables of numbers, as people and spreadsheets save them.

mod body;
mod decode;
mod number;
mod rows;
#[cfg(test)]
mod tests;

use std::path::Path;

use anyhow::Result;

use super::{Number, read_bytes};
use crate::error::bad_input;
use body::Body;
use rows::Sheet;

const MOST_BYTES: usize = 64 << 20;

/// What is wrong with a table, and on which line if on any one.
#[derive(Debug)]
struct Problem(Option<usize>, String);

impl Problem {
    fn on(line: usize, cause: impl Into<String>) -> Self {
        Self(Some(line), cause.into())
    }
}

/// Two columns of numbers.
pub fn read_pairs(path: &Path) -> Result<(Vec<f32>, Vec<f32>)> {
    read(path, pairs)
}

/// One column of numbers, or one row.
pub fn read_series(path: &Path) -> Result<Vec<f32>> {
    read_series_of(path)
}

/// As `read_series`, for any type of number.
pub fn read_series_of<T: Number>(path: &Path) -> Result<Vec<T>> {
    read(path, series)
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
    convert: impl Fn([f32; N]) -> Result<T, String>,
) -> Result<Vec<T>> {
    read(path, |sheet| named_columns(sheet, names, convert))
}

fn read<T>(path: &Path, interpret: impl FnOnce(Sheet) -> Result<T, Problem>) -> Result<T> {
    let table = decode::text(&read_bytes(path, MOST_BYTES)?)
        .map(Sheet::new)
        .and_then(interpret);
    table.map_err(|Problem(line, cause)| match line {
        Some(line) => bad_input!("{}, line {line}: {cause}", path.display()),
        None => bad_input!("{}: {cause}", path.display()),
    })
}

fn pairs(sheet: Sheet) -> Result<(Vec<f32>, Vec<f32>), Problem> {
    let body = Body::of_plain_numbers(&sheet)?;
    if body.columns.len() != 2 {
        let cause = format!(
            "expected two columns of numbers, found {}",
            body.columns.len()
        );
        return Err(Problem::on(body.first_line, cause));
    }
    let mut pairs = (Vec::new(), Vec::new());
    body.for_each(&sheet, |_, values: &[f32]| {
        pairs.extend([(values[0], values[1])]);
        Ok(())
    })?;
    Ok(pairs)
}

fn series<T: Number>(mut sheet: Sheet) -> Result<Vec<T>, Problem> {
    sheet.expect_one_column_or_row()?;
    let body = Body::of_plain_numbers(&sheet)?;
    let mut series = Vec::new();
    body.for_each(&sheet, |line, values| {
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
    sheet: Sheet,
    names: [&str; N],
    convert: impl Fn([f32; N]) -> Result<T, String>,
) -> Result<Vec<T>, Problem> {
    let body = Body::under_header(&sheet, &names)?;
    let mut items = Vec::new();
    body.for_each(&sheet, |line, values| {
        let item = convert(std::array::from_fn(|column| values[column]));
        items.push(item.map_err(|cause| Problem::on(line, cause))?);
        Ok(())
    })?;
    if items.is_empty() {
        return Err(Problem(
            None,
            "there are no rows under the header".to_owned(),
        ));
    }
    Ok(items)
}
