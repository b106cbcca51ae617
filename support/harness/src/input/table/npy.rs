//! NumPy's `.npy`: a version, a Python dictionary that describes the array, and its elements.

use half::f16;
use warpwise_words::grouped;

use super::matrix::Matrix;
use super::{Problem, quoted};
use crate::input::Number;

pub const MAGIC: &[u8] = b"\x93NUMPY";
/// As in NumPy.
const MOST_DIMENSIONS: usize = 64;

/// `bytes` are those after `MAGIC`.
pub fn read<T: Number>(bytes: &[u8]) -> Result<Matrix<T>, Problem> {
    let damaged = || Problem::anywhere("the header of this .npy file is damaged or cut short");
    let (length, rest): (u32, &[u8]) = match *bytes {
        [1, _, a, b, ref rest @ ..] => (u16::from_le_bytes([a, b]).into(), rest),
        [2 | 3, _, a, b, c, d, ref rest @ ..] => (u32::from_le_bytes([a, b, c, d]), rest),
        [version @ 4..=255, ..] => {
            let cause: String = format!("this .npy file is of version {version}, not of 1 to 3");
            return Err(Problem::anywhere(cause));
        }
        _ => return Err(damaged()),
    };
    let (header, data): (&[u8], &[u8]) =
        rest.split_at_checked(length as usize).ok_or_else(damaged)?;
    let header: &str = &String::from_utf8_lossy(header);
    let dtype: Dtype = Dtype::new(entry(header, "descr").ok_or_else(damaged)?)?;
    let is_by_columns: bool = match entry(header, "fortran_order") {
        Some(text) if text.starts_with("True") => true,
        Some(text) if text.starts_with("False") => false,
        _ => return Err(damaged()),
    };
    let mut sides: Vec<usize> = shape(header).ok_or_else(damaged)?;
    if sides.is_empty() {
        sides.push(1);
    } else if sides.len() > MOST_DIMENSIONS {
        return Err(damaged());
    }

    let count: u128 = (sides.iter()).fold(1, |count: u128, &side: &usize| {
        count.saturating_mul(side as u128)
    });
    if count.checked_mul(dtype.bytes as u128) != Some(data.len() as u128) {
        return Err(Problem::anywhere(format!(
            "the header promises {} numbers of {} bits, but {} bytes follow it",
            grouped(count),
            8 * dtype.bytes,
            grouped(data.len())
        )));
    }
    let element = |(index, bytes): (usize, &[u8])| {
        let problem = |cause: String| Problem::anywhere(format!("element {index} {cause}"));
        dtype.convert(bytes).map_err(problem)
    };
    let values: Vec<T> =
        (data.chunks(dtype.bytes).enumerate().map(element)).collect::<Result<_, _>>()?;
    if is_by_columns {
        sides.reverse();
        Ok(Matrix::shaped(values, sides)?.transposed())
    } else {
        Matrix::shaped(values, sides)
    }
}

/// The header from the value of `key` on.
fn entry<'a>(header: &'a str, key: &str) -> Option<&'a str> {
    let (_, rest): (&str, &str) = header.split_once(key)?;
    let rest: &str = rest.strip_prefix(['\'', '"'])?.trim_start();
    Some(rest.strip_prefix(':')?.trim_start())
}

fn shape(header: &str) -> Option<Vec<usize>> {
    let (sides, _): (&str, &str) = entry(header, "shape")?.strip_prefix('(')?.split_once(')')?;
    // Python 2 wrote `3L`.
    let side = |text: &str| text.trim().trim_end_matches('L').parse().ok();
    sides.trim().split_terminator(',').map(side).collect()
}

struct Dtype {
    is_big_endian: bool,
    /// `b`oolean, `i`nteger, `u`nsigned or `f`loat.
    kind: u8,
    bytes: usize,
}

impl Dtype {
    /// `text` starts with something like `'<f4'`.
    fn new(text: &str) -> Result<Self, Problem> {
        let name: &str = text.split(['\'', '"']).nth(1).unwrap_or_default();
        let what: String = match *name.trim_start_matches(['<', '>', '|', '=']).as_bytes() {
            _ if text.starts_with('[') => "records".to_owned(),
            [kind @ b'b', size @ b'1']
            | [kind @ (b'i' | b'u'), size @ (b'1' | b'2' | b'4' | b'8')]
            | [kind @ b'f', size @ (b'2' | b'4' | b'8')] => {
                return Ok(Self {
                    is_big_endian: name.starts_with('>'),
                    kind,
                    bytes: usize::from(size - b'0'),
                });
            }
            _ => format!("of the type {}", quoted(name)),
        };
        Err(Problem::anywhere(format!(
            "the array's elements are {what}, not integers or floats of up to 64 bits"
        )))
    }

    /// The error continues a sentence about the element.
    fn convert<T: Number>(&self, bytes: &[u8]) -> Result<T, String> {
        let append = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        let bits: u64 = if self.is_big_endian {
            bytes.iter().fold(0, append)
        } else {
            bytes.iter().rfold(0, append)
        };
        let whole = |value: i128| {
            T::from_whole(value).map_err(|cause: String| format!("is {value}, which {cause}"))
        };
        let real = |value: f64| {
            T::from_real(value).map_err(|cause: String| format!("is {value:?}, which {cause}"))
        };
        let unused: usize = 64 - 8 * self.bytes;
        match (self.kind, self.bytes) {
            (b'f', 2) => real(f16::from_bits(bits as u16).into()),
            (b'f', 4) => real(f32::from_bits(bits as u32).into()),
            (b'f', _) => real(f64::from_bits(bits)),
            (b'i', _) => whole(((bits << unused) as i64 >> unused).into()),
            (b'b', _) => whole((bits != 0).into()),
            _ => whole(bits.into()),
        }
    }
}
