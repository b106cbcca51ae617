//! Formats a panic's values as Rust would. Each is written `type(options, value…)`, where the options
//! are what follows the colon in `{:>8.2}`.

use std::fmt::{Binary, Debug, Display, LowerExp, LowerHex, Octal, UpperExp};

use super::value::Lane;
use crate::program::Term;

/// Stands for a value that cannot be had.
const UNKNOWN: &str = "{?}";
/// Keeps a short comment from asking for endless text.
const MAX_WIDTH: usize = 256;

pub fn message(lane: &Lane, terms: &[Term]) -> String {
    let piece = |term: &Term| match term {
        Term::Text(text) => Some(text.clone()),
        Term::Call(ty, terms) => argument(lane, ty, terms),
        _ => None,
    };
    let pieces = terms
        .iter()
        .map(|term: &Term| piece(term).unwrap_or_else(|| UNKNOWN.into()));
    // A finding is one line, and must not steer the terminal.
    let text: String = pieces.collect();
    let lines: Vec<String> = text
        .lines()
        .map(|line: &str| printable(line.trim_start()))
        .collect();
    lines.join("; ")
}

fn printable(line: &str) -> String {
    let escape = |c: char| match c.is_control() {
        true => c.escape_default().to_string(),
        false => c.to_string(),
    };
    line.chars().map(escape).collect()
}

fn argument(lane: &Lane, ty: &str, terms: &[Term]) -> Option<String> {
    let (Term::Text(options), terms) = terms.split_first()? else {
        return None;
    };
    let options: Options = Options::parse(options)?;
    if let ("str", [start, length]) = (ty, terms) {
        return options.plain(lane.text(start, lane.value(length)?)?);
    }
    let values: Option<Vec<u64>> = terms.iter().map(|term: &Term| lane.value(term)).collect();
    match (ty, values?.as_slice()) {
        ("u8", &[bits]) => options.integer(bits as u8),
        ("u16", &[bits]) => options.integer(bits as u16),
        ("u32", &[bits]) => options.integer(bits as u32),
        ("u64" | "usize", &[bits]) => options.integer(bits),
        ("i8", &[bits]) => options.integer(bits as i8),
        ("i16", &[bits]) => options.integer(bits as i16),
        ("i32", &[bits]) => options.integer(bits as i32),
        ("i64" | "isize", &[bits]) => options.integer(bits as i64),
        ("u128", &[low, high]) => options.integer(u128::from(high) << 64 | u128::from(low)),
        ("i128", &[low, high]) => options.integer(i128::from(high) << 64 | i128::from(low)),
        ("f32", &[bits]) => options.number(f32::from_bits(bits as u32)),
        ("f64", &[bits]) => options.number(f64::from_bits(bits)),
        ("bool", &[bits]) => options.plain(bits & 1 == 1),
        ("char", &[bits]) => options.plain(char::from_u32(bits as u32)?),
        _ => None,
    }
}

/// `[[fill]align][+][#][0][width][.precision][style]`
struct Options<'a> {
    padding: Option<(char, char)>,
    has_plus: bool,
    is_alternate: bool,
    has_zeros: bool,
    width: usize,
    precision: Option<usize>,
    style: &'a str,
}

impl<'a> Options<'a> {
    fn parse(mut text: &'a str) -> Option<Self> {
        let padding: Option<(char, char)> = text.chars().zip(text.chars().skip(1)).next();
        let padding: Option<(char, char)> =
            padding.filter(|&(_, side): &(char, char)| "<^>".contains(side));
        text = &text[padding.map_or(0, |(fill, _): (char, char)| fill.len_utf8() + 1)..];
        let take = |text: &mut &str, mark: char| {
            let is_next: bool = text.starts_with(mark);
            *text = &text[usize::from(is_next)..];
            is_next
        };
        let count = |text: &mut &str| {
            let rest: &str = text.trim_start_matches(|c: char| c.is_ascii_digit());
            let (digits, rest): (&str, &str) = text.split_at(text.len() - rest.len());
            *text = rest;
            digits.parse::<usize>().unwrap_or(0)
        };
        let options: Self = Self {
            padding,
            has_plus: take(&mut text, '+'),
            is_alternate: take(&mut text, '#'),
            has_zeros: take(&mut text, '0'),
            width: count(&mut text),
            precision: take(&mut text, '.').then(|| count(&mut text)),
            style: text,
        };
        (options.width.max(options.precision.unwrap_or(0)) <= MAX_WIDTH).then_some(options)
    }

    fn integer<T>(&self, value: T) -> Option<String>
    where
        T: Display + Debug + LowerExp + UpperExp + LowerHex + Octal + Binary,
    {
        let (prefix, digits): (&str, String) = match self.style {
            "x" | "x?" => ("0x", format!("{value:x}")),
            "X" | "X?" => ("0x", format!("{value:x}").to_uppercase()),
            "o" => ("0o", format!("{value:o}")),
            "b" => ("0b", format!("{value:b}")),
            _ => return self.number(value),
        };
        Some(self.pad_number(if self.is_alternate { prefix } else { "" }, &digits))
    }

    fn number(&self, value: impl Display + Debug + LowerExp + UpperExp) -> Option<String> {
        let digits: String = match (self.style, self.precision) {
            ("e", None) => format!("{value:e}"),
            ("E", None) => format!("{value:E}"),
            ("e", Some(precision)) => format!("{value:.precision$e}"),
            ("E", Some(precision)) => format!("{value:.precision$E}"),
            _ => self.unpadded(value)?,
        };
        Some(self.pad_number("", &digits))
    }

    fn plain(&self, value: impl Display + Debug) -> Option<String> {
        let text: String = self.unpadded(value)?;
        // Rust pads no quoted text.
        let is_quoted: bool = !self.style.is_empty() && text.starts_with(['"', '\'']);
        Some(if is_quoted {
            text
        } else {
            self.pad(&text, '<')
        })
    }

    fn unpadded(&self, value: impl Display + Debug) -> Option<String> {
        Some(match (self.style, self.precision) {
            ("", None) => format!("{value}"),
            ("", Some(precision)) => format!("{value:.precision$}"),
            ("?" | "x?" | "X?", None) => format!("{value:?}"),
            ("?" | "x?" | "X?", Some(precision)) => format!("{value:.precision$?}"),
            _ => return None,
        })
    }

    fn pad_number(&self, prefix: &str, digits: &str) -> String {
        let (sign, digits): (&str, &str) = match digits.strip_prefix('-') {
            Some(rest) => ("-", rest),
            None if self.has_plus && digits != "NaN" => ("+", digits),
            None => ("", digits),
        };
        if self.has_zeros {
            let width: usize = self.width.saturating_sub(sign.len() + prefix.len());
            return format!("{sign}{prefix}{digits:0>width$}");
        }
        self.pad(&format!("{sign}{prefix}{digits}"), '>')
    }

    fn pad(&self, text: &str, usual_side: char) -> String {
        let (fill, side): (char, char) = self.padding.unwrap_or((' ', usual_side));
        let missing: usize = self.width.saturating_sub(text.chars().count());
        let before: usize = match side {
            '<' => 0,
            '^' => missing / 2,
            _ => missing,
        };
        let fill: String = fill.into();
        [&fill.repeat(before), text, &fill.repeat(missing - before)].concat()
    }
}
