//! What `--arg` and `--symbol` can say: `i32=5`, `f32[]=1,2,3`, `f32[8]+2`, `{i32=5; f32[8]=0}`.

use std::ffi::OsStr;
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use os_str_bytes::OsStrBytesExt;

use crate::array::Array;
use crate::element::Element;
use crate::inputs::Inputs;

const DEEPEST_STRUCT: usize = 16;

#[derive(Clone)]
pub enum Value {
    Scalar(&'static Element, Vec<u8>),
    Array(Array),
    Struct(Vec<Value>),
}

impl FromStr for Value {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text.as_ref(), &mut Inputs::default())
    }
}

impl Value {
    /// Only a file's name may be other than UTF-8.
    pub fn parse(text: &OsStr, inputs: &mut Inputs) -> Result<Self> {
        let text: &OsStr = trimmed(text);
        if let Some(inside) = text.strip_prefix('{') {
            let inside: &OsStr = inside.strip_suffix('}').context("a struct ends in }")?;
            let fields = split_fields(inside)?
                .into_iter()
                .map(|field: &OsStr| Self::parse(field, inputs));
            return Ok(Self::Struct(fields.collect::<Result<_>>()?));
        }
        let (kind, contents): (&OsStr, Option<&OsStr>) = match text.split_once('=') {
            Some((kind, contents)) => (trimmed(kind), Some(trimmed(contents))),
            None => (text, None),
        };
        let kind: &str = &kind.to_string_lossy();
        if let Some((name, rest)) = kind.split_once('[')
            && let Some((length, offset)) = rest.split_once(']')
        {
            let array: Array = Array::parse(Element::named(name)?, length, contents, inputs)?;
            return array.entered_at(offset.trim()).map(Self::Array);
        }
        let contents: &OsStr =
            contents.context("expected a form such as i32=5, f32[]=1,2,3 or f32[256]")?;
        let element: &Element = Element::named(kind)?;
        let bytes: Vec<u8> = element.number(&contents.to_string_lossy())?;
        Ok(Self::Scalar(element, bytes))
    }

    /// As a field of a C struct, in which an array is a pointer.
    pub fn alignment(&self) -> usize {
        match self {
            Self::Scalar(element, _) => element.bytes,
            Self::Array(_) => size_of::<u64>(),
            Self::Struct(fields) => fields.iter().map(Self::alignment).max().unwrap_or(1),
        }
    }

    /// What it takes as a kernel's parameter.
    pub fn parameter_bytes(&self) -> usize {
        let Self::Struct(fields) = self else {
            return self.alignment();
        };
        let append = |end: usize, field: &Self| {
            end.next_multiple_of(field.alignment()) + field.parameter_bytes()
        };
        (fields.iter().fold(0, append)).next_multiple_of(self.alignment())
    }

    /// What its arrays take on the device.
    pub fn array_bytes(&self) -> u128 {
        match self {
            Self::Scalar(..) => 0,
            Self::Array(array) => array.size_in_bytes() as u128,
            Self::Struct(fields) => fields.iter().map(Self::array_bytes).sum(),
        }
    }
}

/// Splits at each semicolon that is not inside a nested struct.
fn split_fields(text: &OsStr) -> Result<Vec<&OsStr>> {
    let (mut fields, mut start, mut depth): (Vec<&OsStr>, usize, usize) = (Vec::new(), 0, 0);
    for (position, byte) in text.as_encoded_bytes().iter().enumerate() {
        match byte {
            b'{' if depth == DEEPEST_STRUCT => {
                bail!("structs nest more than {DEEPEST_STRUCT} deep")
            }
            b'{' => depth += 1,
            b'}' => depth = depth.checked_sub(1).context("a } has no {")?,
            b';' if depth == 0 => {
                fields.push(text.index(start..position));
                start = position + 1;
            }
            _ => {}
        }
    }
    fields.push(text.index(start..));
    fields.retain(|field: &&OsStr| !trimmed(field).is_empty());
    ensure!(!fields.is_empty(), "a struct needs a field");
    Ok(fields)
}

fn trimmed(text: &OsStr) -> &OsStr {
    let lossy: &str = &text.to_string_lossy();
    let before: usize = lossy.len() - lossy.trim_start().len();
    let after: usize = lossy.trim_start().len() - lossy.trim().len();
    text.index(before..text.len() - after)
}
