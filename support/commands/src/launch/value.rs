//! What `--arg` and `--symbol` can say: `i32=5`, `f32[]=1,2,3`, `f32[8]+2`, `{i32=5; f32[8]=0}`.

use std::ffi::OsStr;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use os_str_bytes::OsStrBytesExt;

use super::element::{self, Element};
use crate::report::{counted, grouped};

const DEEPEST_STRUCT: usize = 16;

pub enum Value {
    Scalar(&'static Element, Vec<u8>),
    Array(Array),
    Struct(Vec<Value>),
}

pub struct Array {
    pub element: &'static Element,
    pub bytes: usize,
    /// Repeated to fill the array. Empty if the array is left uninitialised.
    pub pattern: Vec<u8>,
    /// How many bytes past the array's start the kernel's pointer is.
    pub offset: usize,
}

impl Value {
    /// Only a file's name may be other than UTF-8.
    pub fn parse(text: &OsStr) -> Result<Self> {
        let text: &OsStr = trimmed(text);
        if let Some(inside) = text.strip_prefix('{') {
            let inside: &OsStr = inside.strip_suffix('}').context("a struct ends in }")?;
            let fields = split_fields(inside)?.into_iter().map(Self::parse);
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
            let array: Array = Array::parse(element_named(name)?, length, contents)?;
            return array.entered_at(offset.trim()).map(Self::Array);
        }
        let contents: &OsStr =
            contents.context("expected a form such as i32=5, f32[]=1,2,3 or f32[256]")?;
        let element: &Element = element_named(kind)?;
        let bytes: Vec<u8> = number(element, &contents.to_string_lossy())?;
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

    /// What its arrays take on the device.
    pub fn array_bytes(&self) -> u128 {
        match self {
            Self::Scalar(..) => 0,
            Self::Array(array) => array.bytes as u128,
            Self::Struct(fields) => fields.iter().map(Self::array_bytes).sum(),
        }
    }
}

impl Array {
    fn parse(element: &'static Element, length: &str, contents: Option<&OsStr>) -> Result<Self> {
        let pattern: Vec<u8> = match contents.filter(|text: &&OsStr| !text.is_empty()) {
            None => {
                ensure!(
                    contents.is_some() == length.is_empty(),
                    "give a length in [], or values after ="
                );
                Vec::new()
            }
            Some(contents) => numbers(element, contents)?,
        };
        let bytes = match length {
            "" => pattern.len(),
            _ => length_in_bytes(element, length)?,
        };
        ensure!(
            pattern.len() <= element.bytes || pattern.len() == bytes,
            "the length is {length}, but there are {}",
            counted((pattern.len() / element.bytes) as u64, "value")
        );
        Ok(Self {
            element,
            bytes,
            pattern,
            offset: 0,
        })
    }

    /// `suffix` is empty, or `+N` in elements. As in C, a pointer may be just past the end.
    fn entered_at(self, suffix: &str) -> Result<Self> {
        if suffix.is_empty() {
            return Ok(self);
        }
        let len: usize = self.bytes / self.element.bytes;
        let index: usize = (suffix.strip_prefix('+'))
            .and_then(|count: &str| count.trim().parse().ok())
            .filter(|&index: &usize| index <= len)
            .with_context(|| {
                format!("{suffix:?} does not point into the buffer; it can be +0 to +{len}")
            })?;
        Ok(Self {
            offset: index * self.element.bytes,
            ..self
        })
    }
}

fn length_in_bytes(element: &Element, length: &str) -> Result<usize> {
    let is_count = length.bytes().all(|byte| byte.is_ascii_digit());
    ensure!(is_count, "the length {length:?} is not a count");
    let bytes = length
        .parse()
        .ok()
        .and_then(|length| element.bytes.checked_mul(length));
    bytes.with_context(|| format!("{} elements do not fit any device", grouped(length)))
}

fn element_named(name: &str) -> Result<&'static Element> {
    let element = element::ALL.iter().find(|element| element.name == name);
    element.with_context(|| {
        let names = element::ALL.each_ref().map(|element| element.name);
        format!(
            "there is no type {name:?}; the types are {}",
            names.join(", ")
        )
    })
}

fn number(element: &Element, text: &str) -> Result<Vec<u8>> {
    (element.parse)(text.trim()).map_err(|cause| anyhow!("{text:?} {cause}"))
}

fn numbers(element: &Element, contents: &OsStr) -> Result<Vec<u8>> {
    if let Some(path) = contents.strip_prefix('@') {
        return (element.read_file)(Path::new(path));
    }
    let mut bytes: Vec<u8> = Vec::new();
    for (place, text) in (1..).zip(contents.to_string_lossy().split(',')) {
        ensure!(!text.trim().is_empty(), "value {place} is empty");
        bytes.extend(number(element, text)?);
    }
    Ok(bytes)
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
