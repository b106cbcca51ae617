//! From a cell to a number, with a decimal point or a decimal comma.

use super::delimiter::Delimiter;
use super::quoted;
use crate::input::Number;

/// Marks that stand between thousands and never before a fraction.
const GROUPING: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

/// How a file writes its numbers. `1,234` alone could be read two ways, but the file's other
/// numbers or its delimiter usually settle which.
pub struct Notation {
    delimiter: Delimiter,
    decimal_mark: Option<char>,
}

impl Notation {
    pub fn new(delimiter: Delimiter) -> Self {
        Self {
            delimiter,
            decimal_mark: None,
        }
    }

    /// The first number that can be read only one way decides for the file.
    pub fn learn_from(&mut self, cell: &str) {
        if self.decimal_mark.is_none() && cell.contains(['.', ',']) {
            self.decimal_mark = match (read(cell, '.'), read(cell, ',')) {
                (Some(_), None) => Some('.'),
                (None, Some(_)) => Some(','),
                _ => None,
            };
        }
    }

    /// The error continues a sentence about the cell.
    pub fn parse<T: Number>(&self, cell: &str) -> Result<T, String> {
        let mark = match (
            self.decimal_mark,
            self.delimiter,
            cell.contains(','),
            cell.contains('.'),
        ) {
            (Some(mark), ..) => mark,
            (None, Delimiter::Byte(b';'), _, false) => ',',
            (None, Delimiter::Byte(b';'), _, true) | (None, _, true, _) if is_numeric(cell) => {
                let cause = "whose mark could be decimal or stand between thousands; write it without thousands, or with one more decimal";
                return Err(format!("holds {}, {cause}", quoted(cell)));
            }
            (None, ..) => '.',
        };
        match read(cell, mark) {
            Some(plain) => T::from_decimal(&plain)
                .map_err(|cause| format!("holds {}, which {cause}", quoted(cell))),
            None if cell.is_empty() => Err("is empty".to_owned()),
            None if is_numeric(cell) => Err(format!(
                "holds {}, but other numbers here have the decimal mark '{mark}'",
                quoted(cell)
            )),
            None => Err(format!("holds {}, which is not a number", quoted(cell))),
        }
    }
}

pub fn is_numeric(cell: &str) -> bool {
    read(cell, '.').or(read(cell, ',')).is_some()
}

/// A number, a mistyped one, or what programs write in the place of one: not a heading.
pub fn resembles_a_value(cell: &str) -> bool {
    let cell = cell
        .trim_start_matches(['+', '-', '−', '.', '(', '$', '€', '£', '\''])
        .to_lowercase();
    let stand_ins = [
        "", "nan", "inf", "infinity", "na", "n/a", "null", "none", "?",
    ];
    cell.starts_with(|c: char| c.is_numeric() || c == '#') || stand_ins.contains(&cell.as_str())
}

/// The cell as plain decimal text, if `decimal_mark` is its decimal mark.
fn read(cell: &str, decimal_mark: char) -> Option<String> {
    let unsigned = cell.strip_prefix(['+', '-', '−']).unwrap_or(cell);
    let sign = if cell.starts_with(['-', '−']) {
        "-"
    } else {
        ""
    };
    let (digits, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (whole, fraction) = digits.split_once(decimal_mark).unwrap_or((digits, ""));

    let all_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let groups: Vec<_> = whole
        .split(|c| matches!(c, '.' | ',') || GROUPING.contains(&c))
        .collect();
    let (first, thousands) = groups.split_first()?;
    let well_grouped = thousands.is_empty()
        || (matches!(first.len(), 1..=3)
            && !first.starts_with('0')
            && digits.len() == unsigned.len()
            && thousands.iter().all(|group| group.len() == 3));
    if !(well_grouped && groups.iter().all(|group| all_digits(group)) && all_digits(fraction)) {
        return None;
    }
    let plain = format!(
        "{sign}{}.{fraction}e{}",
        groups.concat(),
        exponent.replace('−', "-")
    );
    plain.parse::<f64>().is_ok().then_some(plain)
}
