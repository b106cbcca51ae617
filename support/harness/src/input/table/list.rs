//! Numbers in square brackets, as JSON, Python and MATLAB write them: `[1, 2, 3]`,
//! `np.array([[1, 2], [3, 4]])`, `x = [1 2; 3 4];`.

use super::matrix::Matrix;
use super::number::resembles_a_value;
use super::{Problem, quoted};
use crate::input::Number;

const MARKS: [char; 4] = ['[', ']', ',', ';'];

/// `None` if `text` is no such list. A sheet's headings and labels may have brackets too.
pub fn read<T: Number>(text: &str) -> Result<Option<Matrix<T>>, Problem> {
    let code = || text.lines().map(without_comment);
    let opening: Option<(&str, &str)> =
        (code().find(|line: &&str| !line.is_empty())).and_then(|line: &str| line.split_once('['));
    let Some((before, _)) = opening.filter(|(before, _): &(&str, &str)| {
        before.is_empty() || before.trim_end().ends_with(['=', '('])
    }) else {
        return Ok(None);
    };
    let code: String = code().flat_map(|line: &str| [line, "\n"]).collect();
    let start: usize = code.find('[').unwrap_or_default();
    let is_call: bool = before.trim_end().ends_with('(');
    let end: usize = code
        .rfind(']')
        .map_or(start, |last: usize| start.max(last + 1));
    let after: &str = code[end..].trim().trim_end_matches(';').trim_end();
    let ends_as_list: bool = match is_call {
        true => after.ends_with(')'),
        false => matches!(after, "" | "'" | ".'"),
    };
    // Labels such as `[0, 10)` are never closed either.
    let is_cut_short: bool = code.matches('[').count() > code.matches(']').count()
        && !code.contains(')')
        && tokens(&code[start..])
            .find(|token: &&str| *token != "[")
            .is_some_and(resembles_a_value);
    if is_cut_short {
        return Err(Problem::anywhere("a [ is never closed"));
    } else if !ends_as_list {
        return Ok(None);
    }

    let mut list: List<T> = List::new(!before.is_empty() && !is_call);
    let first_line: usize = code[..start].matches('\n').count() + 1;
    for (number, line) in (first_line..).zip(code[start..end].lines()) {
        (list.take_line(line)).map_err(|cause: String| Problem::on(number, cause))?;
    }
    let matrix: Matrix<T> = Matrix::new(list.values, list.width)?;
    Ok(Some(match after.ends_with('\'') {
        true if matrix.shape.len() == 1 => Matrix::new(matrix.values, 1)?,
        true => matrix.transposed(),
        false => matrix,
    }))
}

struct List<T> {
    /// In MATLAB a line is a row, unless it ends in `...`. Where NumPy prints those dots, it has
    /// left numbers out.
    may_be_matlab: bool,
    values: Vec<T>,
    /// That of the rows so far, or 0.
    width: usize,
    row_start: usize,
    depth: usize,
    /// The last token if it was one of `MARKS`, and otherwise `0`.
    last: Option<char>,
}

impl<T: Number> List<T> {
    fn new(may_be_matlab: bool) -> Self {
        Self {
            may_be_matlab,
            values: Vec::new(),
            width: 0,
            row_start: 0,
            depth: 0,
            last: None,
        }
    }

    fn take_line(&mut self, line: &str) -> Result<(), String> {
        let continued: Option<&str> = line
            .strip_suffix("...")
            .filter(|_: &&str| self.may_be_matlab);
        tokens(continued.unwrap_or(line)).try_for_each(|token: &str| self.take(token))?;
        if self.may_be_matlab && self.depth == 1 && continued.is_none() && self.last != Some(',') {
            self.end_row()?;
        }
        Ok(())
    }

    fn take(&mut self, token: &str) -> Result<(), String> {
        let place: usize = self.values.len() + 1;
        match (token, self.last) {
            (";", _) => self.end_row()?,
            (_, Some(_)) if self.depth == 0 => {
                return Err("there is more after the list; a file holds only one".to_owned());
            }
            ("[", _) if self.depth == 2 => return Err("lists nest more than two deep".to_owned()),
            ("[", _) => self.end_row().map(|()| self.depth += 1)?,
            ("]", _) => self.end_row().map(|()| self.depth -= 1)?,
            (",", Some('[' | ',' | ';')) => return Err(format!("value {place} is empty")),
            (",", _) => {}
            ("...", _) => return Err("numbers were left out here; save the whole array".to_owned()),
            (_, Some(',')) if is_group_of_thousands(token) => {
                return Err(format!(
                    "the comma before {token} could stand between thousands"
                ));
            }
            _ => self
                .values
                .push(T::from_decimal(token).map_err(|cause: String| {
                    format!("value {place} is {}, which {cause}", quoted(token))
                })?),
        }
        self.last = token
            .chars()
            .next()
            .filter(|c: &char| MARKS.contains(c))
            .or(Some('0'));
        Ok(())
    }

    fn end_row(&mut self) -> Result<(), String> {
        match (self.values.len() - self.row_start, self.width) {
            (0, _) => {}
            (len, 0) => self.width = len,
            (len, width) if len == width => {}
            (len, width) => return Err(format!("a row of {len} follows a row of {width}")),
        }
        self.row_start = self.values.len();
        Ok(())
    }
}

fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let pieces = text
        .split_whitespace()
        .flat_map(|word: &str| word.split_inclusive(MARKS));
    pieces
        .flat_map(|piece: &str| {
            let number: &str = piece.trim_end_matches(MARKS);
            [number, &piece[number.len()..]]
        })
        .filter(|token: &&str| !token.is_empty())
}

/// No program prints a number as `000` or `050`.
fn is_group_of_thousands(token: &str) -> bool {
    token.starts_with('0') && token.bytes().take_while(u8::is_ascii_digit).count() == 3
}

fn without_comment(line: &str) -> &str {
    let start: Option<usize> = (line
        .match_indices(['#', '%', '`'])
        .chain(line.match_indices("//")))
    .map(|(at, _): (usize, &str)| at)
    .filter(|&at: &usize| at == 0 || line[..at].ends_with([' ', '\t', ';']))
    .min();
    line[..start.unwrap_or(line.len())].trim()
}
