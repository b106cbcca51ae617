//! What `--arg` and `--symbol` can say: `i32=5`, `f32[]=1,2,3`, `{i32=5; f32[8]=0}`.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};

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
}

impl Value {
    pub fn parse(text: &str) -> Result<Self> {
        let text = text.trim();
        if let Some(inside) = text.strip_prefix('{') {
            let inside = inside.strip_suffix('}').context("a struct ends in }")?;
            let fields = split_fields(inside)?.into_iter().map(Self::parse);
            return Ok(Self::Struct(fields.collect::<Result<_>>()?));
        }
        let (kind, contents) = match text.split_once('=') {
            Some((kind, contents)) => (kind.trim(), Some(contents.trim())),
            None => (text, None),
        };
        if let Some((name, length)) = kind.strip_suffix(']').and_then(|kind| kind.split_once('[')) {
            return Array::parse(element_named(name)?, length, contents).map(Self::Array);
        }
        let contents =
            contents.context("expected a form such as i32=5, f32[]=1,2,3 or f32[256]")?;
        let element = element_named(kind)?;
        Ok(Self::Scalar(element, number(element, contents)?))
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
    fn parse(element: &'static Element, length: &str, contents: Option<&str>) -> Result<Self> {
        let pattern = match contents {
            None | Some("") => {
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

fn numbers(element: &Element, contents: &str) -> Result<Vec<u8>> {
    if let Some(path) = contents.strip_prefix('@') {
        return (element.read_file)(Path::new(path));
    }
    let each = contents.split(',').map(|text| number(element, text));
    Ok(each.collect::<Result<Vec<_>>>()?.concat())
}

/// Splits at each semicolon that is not inside a nested struct.
fn split_fields(text: &str) -> Result<Vec<&str>> {
    let (mut fields, mut start, mut depth) = (Vec::new(), 0, 0);
    for (position, c) in text.char_indices() {
        match c {
            '{' if depth == DEEPEST_STRUCT => bail!("structs nest more than {DEEPEST_STRUCT} deep"),
            '{' => depth += 1,
            '}' => depth = depth.checked_sub(1).context("a } has no {")?,
            ';' if depth == 0 => {
                fields.push(&text[start..position]);
                start = position + 1;
            }
            _ => {}
        }
    }
    fields.push(&text[start..]);
    fields.retain(|field| !field.trim().is_empty());
    ensure!(!fields.is_empty(), "a struct needs a field");
    Ok(fields)
}
