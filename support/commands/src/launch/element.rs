//! The types of number that an argument can be made of. Values are kept as the device's bytes.

use std::fmt::Debug;
use std::path::Path;

use anyhow::Result;
use serde_json::Value;

use crate::terminal::warn;
use warpwise_harness::input::{self, Number};

pub struct Element {
    pub name: &'static str,
    pub bytes: usize,
    /// The error continues "…, which".
    pub parse: fn(&str) -> Result<Vec<u8>, String>,
    pub read_file: fn(&Path) -> Result<Vec<u8>>,
    pub to_text: fn(&[u8]) -> String,
    pub to_json: fn(&[u8]) -> Value,
}

pub static ALL: [Element; 10] = [
    Element::integer::<i8>("i8"),
    Element::integer::<u8>("u8"),
    Element::integer::<i16>("i16"),
    Element::integer::<u16>("u16"),
    Element::integer::<i32>("i32"),
    Element::integer::<u32>("u32"),
    Element::integer::<i64>("i64"),
    Element::integer::<u64>("u64"),
    Element::float::<f32>("f32"),
    Element::float::<f64>("f64"),
];

impl Element {
    pub const BYTE: &Self = &Self::integer::<u8>("u8");

    pub fn is_float(&self) -> bool {
        self.name.starts_with('f')
    }

    const fn integer<T: Number + Debug + Into<Value>>(name: &'static str) -> Self {
        Self {
            name,
            bytes: size_of::<T>(),
            parse: |text| T::from_decimal(&without_hexadecimal(text)).map(to_bytes),
            read_file: read_file::<T>,
            to_text: |bytes| format!("{:?}", from_bytes::<T>(bytes)),
            to_json: |bytes| from_bytes::<T>(bytes).into(),
        }
    }

    const fn float<T>(name: &'static str) -> Self
    where
        T: Number + Debug + Into<Value> + From<f32> + Into<f64>,
    {
        Self {
            parse: |text| parse_float::<T>(text).map(to_bytes),
            to_json: |bytes| float_to_json(from_bytes::<T>(bytes).into()),
            ..Self::integer::<T>(name)
        }
    }
}

fn read_file<T: Number>(path: &Path) -> Result<Vec<u8>> {
    let values: Vec<T> = input::read_buffer(path, |note: String| warn(format!("note: {note}")))?;
    Ok(bytemuck::cast_slice(&values).to_vec())
}

fn to_bytes<T: Number>(value: T) -> Vec<u8> {
    bytemuck::bytes_of(&value).to_vec()
}

fn from_bytes<T: Number>(bytes: &[u8]) -> T {
    bytemuck::pod_read_unaligned(bytes)
}

fn without_hexadecimal(text: &str) -> String {
    let value = (text.strip_prefix("0x")).and_then(|digits| u128::from_str_radix(digits, 16).ok());
    value.map_or(text.to_owned(), |value| value.to_string())
}

/// `nan` and `inf` count only where they are spelt out, not where a number overflows.
fn parse_float<T: Number + From<f32>>(text: &str) -> Result<T, String> {
    match text.parse::<f32>() {
        Ok(special) if !text.contains(|c: char| c.is_ascii_digit()) => Ok(special.into()),
        _ => T::from_decimal(text),
    }
}

/// JSON has no number for these three, and `null` would not tell them apart.
fn float_to_json(value: f64) -> Value {
    match value {
        f64::INFINITY => "Infinity".into(),
        f64::NEG_INFINITY => "-Infinity".into(),
        _ if value.is_nan() => "NaN".into(),
        _ => value.into(),
    }
}
