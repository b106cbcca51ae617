//! The types of number that an argument can be made of. Values are kept as the device's bytes.

use std::fmt::Debug;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use bytemuck::Pod;
use half::f16;
use serde_json::Value;
use warpwise_harness::input::{self, Data, Number};

use crate::float::{AnyFloat, Float};

/// One element's bytes. The error continues "…, which".
type Encoded = Result<Vec<u8>, String>;
type Note<'a> = &'a dyn Fn(String);

pub struct Element {
    pub name: &'static str,
    pub bytes: usize,
    parse: fn(&str) -> Encoded,
    pub from_whole: fn(i128) -> Encoded,
    pub from_real: fn(f64) -> Encoded,
    pub(crate) read_file: fn(&Path, usize, Note) -> Result<Data<u8>>,
    /// `None` for a float.
    pub to_whole: Option<fn(&[u8]) -> i128>,
    pub to_real: fn(&[u8]) -> f64,
    pub to_text: fn(&[u8]) -> String,
    pub to_json: fn(&[u8]) -> Value,
}

static ALL: [Element; 11] = [
    Element::integer::<i8>("i8"),
    Element::integer::<u8>("u8"),
    Element::integer::<i16>("i16"),
    Element::integer::<u16>("u16"),
    Element::integer::<i32>("i32"),
    Element::integer::<u32>("u32"),
    Element::integer::<i64>("i64"),
    Element::integer::<u64>("u64"),
    Element::float::<f16>("f16"),
    Element::float::<f32>("f32"),
    Element::float::<f64>("f64"),
];

impl Element {
    pub const BYTE: &Self = &Self::integer::<u8>("u8");

    pub fn named(name: &str) -> Result<&'static Self> {
        let element: Option<&Self> = ALL.iter().find(|element: &&Self| element.name == name);
        element.with_context(|| {
            let names: String = ALL.each_ref().map(|element: &Self| element.name).join(", ");
            format!("there is no type {name:?}; the types are {names}")
        })
    }

    pub fn is_float(&self) -> bool {
        self.to_whole.is_none()
    }

    pub fn number(&self, text: &str) -> Result<Vec<u8>> {
        (self.parse)(text.trim()).map_err(|cause: String| anyhow!("{text:?} {cause}"))
    }

    const fn integer<T: Number + Pod + Debug + Into<Value> + Into<i128>>(
        name: &'static str,
    ) -> Self {
        Self {
            name,
            bytes: size_of::<T>(),
            parse: |text: &str| T::from_decimal(&without_hexadecimal(text)).map(to_bytes),
            from_whole: |value: i128| T::from_whole(value).map(to_bytes),
            from_real: |value: f64| T::from_real(value).map(to_bytes),
            read_file: |path: &Path, width: usize, note: Note| {
                read_file(path, width, note, to_bytes::<T>)
            },
            to_whole: Some(|bytes: &[u8]| from_bytes::<T>(bytes).into()),
            to_real: |bytes: &[u8]| Into::<i128>::into(from_bytes::<T>(bytes)) as f64,
            to_text: |bytes: &[u8]| format!("{:?}", from_bytes::<T>(bytes)),
            to_json: |bytes: &[u8]| from_bytes::<T>(bytes).into(),
        }
    }

    const fn float<T: Float>(name: &'static str) -> Self {
        Self {
            name,
            bytes: T::BYTES,
            parse: |text: &str| AnyFloat::<T>::from_decimal(text).map(AnyFloat::to_bytes),
            from_whole: |value: i128| AnyFloat::<T>::from_whole(value).map(AnyFloat::to_bytes),
            from_real: |value: f64| AnyFloat::<T>::from_real(value).map(AnyFloat::to_bytes),
            read_file: |path: &Path, width: usize, note: Note| {
                read_file(path, width, note, AnyFloat::<T>::to_bytes)
            },
            to_whole: None,
            to_real: |bytes: &[u8]| T::from_bytes(bytes).widened(),
            to_text: |bytes: &[u8]| T::from_bytes(bytes).text(),
            to_json: |bytes: &[u8]| float_to_json(T::from_bytes(bytes).widened()),
        }
    }
}

fn read_file<T: Number>(
    path: &Path,
    width: usize,
    note: Note,
    to_bytes: fn(T) -> Vec<u8>,
) -> Result<Data<u8>> {
    Ok(match input::read_buffer(path, width, note)? {
        Data::Picture(picture) => Data::Picture(picture),
        Data::Numbers { values, shape } => {
            let values: Vec<u8> = values.into_iter().flat_map(to_bytes).collect();
            Data::Numbers { values, shape }
        }
    })
}

fn to_bytes<T: Pod>(value: T) -> Vec<u8> {
    bytemuck::bytes_of(&value).to_vec()
}

fn from_bytes<T: Pod>(bytes: &[u8]) -> T {
    bytemuck::pod_read_unaligned(bytes)
}

fn without_hexadecimal(text: &str) -> String {
    let value = (text.strip_prefix("0x")).and_then(|digits| u128::from_str_radix(digits, 16).ok());
    value.map_or(text.to_owned(), |value| value.to_string())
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
