//! A buffer as it is asked for: `f32[]=1,2,3`, `f32[8]+2`, `u8[480,640]=0`, `f32[8]=ramp`.

use std::ffi::OsStr;
use std::ops::Range;
use std::path::{Display, Path};

use anyhow::{Context, Result, anyhow, ensure};
use os_str_bytes::OsStrBytesExt;
use warpwise_words::grouped;

use crate::element::Element;
use crate::fill::Rule;
use crate::inputs::{Inputs, check_shape};

#[derive(Clone)]
pub struct Array {
    pub element: &'static Element,
    /// Its sides, outermost first, as in C and NumPy.
    pub shape: Vec<usize>,
    pub len: usize,
    /// How many bytes past the array's start the kernel's pointer is.
    pub offset: usize,
    fill: Fill,
}

/// Only a list takes room on the host, so an array that no device could hold costs nothing to refuse.
#[derive(Clone)]
enum Fill {
    Uninitialised,
    Repeated(Vec<u8>),
    Listed(Vec<u8>),
    Rule(Rule),
}

impl Array {
    pub fn listed(element: &'static Element, bytes: Vec<u8>) -> Self {
        let len: usize = bytes.len() / element.bytes;
        Self {
            element,
            shape: vec![len],
            len,
            offset: 0,
            fill: Fill::Listed(bytes),
        }
    }

    pub fn size_in_bytes(&self) -> usize {
        self.len * self.element.bytes
    }

    /// All its elements, or `None` if it is left uninitialised.
    pub fn to_bytes(&self) -> Option<Vec<u8>> {
        self.bytes_of(0..self.len)
    }

    pub(crate) fn bytes_of(&self, indices: Range<usize>) -> Option<Vec<u8>> {
        let size: usize = self.element.bytes;
        Some(match &self.fill {
            Fill::Uninitialised => return None,
            Fill::Repeated(one) => one.repeat(indices.len()),
            Fill::Listed(all) => all[indices.start * size..indices.end * size].to_vec(),
            Fill::Rule(rule) => {
                let one = |index: usize| rule.element(self.element, index);
                (indices.flat_map(|index: usize| one(index).expect("its ends were checked")))
                    .collect()
            }
        })
    }

    /// `sides` is what stands in the brackets, and `contents` what follows the `=`.
    pub(crate) fn parse(
        element: &'static Element,
        sides: &str,
        contents: Option<&OsStr>,
        inputs: &mut Inputs,
    ) -> Result<Self> {
        let is_sized: bool = !sides.is_empty();
        let (shape, len): (Vec<usize>, usize) = shape(element, sides)?;
        let sized = |fill: Fill| Self {
            element,
            shape: shape.clone(),
            len,
            offset: 0,
            fill,
        };
        let Some(contents) = contents.filter(|text: &&OsStr| !text.is_empty()) else {
            ensure!(
                contents.is_some() != is_sized,
                "give a length in [], or values after ="
            );
            return Ok(if is_sized {
                sized(Fill::Uninitialised)
            } else {
                Self::listed(element, Vec::new())
            });
        };
        if let Some(rule) = Rule::parse(element, &contents.to_string_lossy(), len) {
            ensure!(is_sized, "give a length in [], for it to be filled");
            return Ok(sized(Fill::Rule(rule?)));
        }
        let (bytes, found): (Vec<u8>, Vec<usize>) = match contents.strip_prefix('@') {
            Some(path) => inputs.elements(element, Path::new(path), &shape)?,
            None => {
                let text: &str = &contents.to_string_lossy();
                let bytes: Vec<u8> = numbers(element, text).map_err(|cause: anyhow::Error| {
                    match inputs.folder.join(contents).is_file() {
                        true => anyhow!("{cause}; to read that file, put @ before its name"),
                        false => cause,
                    }
                })?;
                let count: usize = bytes.len() / element.bytes;
                (bytes, vec![count])
            }
        };
        if !is_sized {
            Ok(Self {
                shape: found,
                ..Self::listed(element, bytes)
            })
        } else if bytes.len() == element.bytes {
            if len > 1
                && let Some(path) = contents.strip_prefix('@')
            {
                let (path, len): (Display, String) = (Path::new(path).display(), grouped(len));
                (inputs.notes).push(format!(
                    "{path} has one number, which fills all {len} elements"
                ));
            }
            Ok(sized(Fill::Repeated(bytes)))
        } else {
            check_shape(&shape, &found).map(|()| sized(Fill::Listed(bytes)))
        }
    }

    /// `suffix` is empty, or `+N` in elements. As in C, a pointer may be just past the end.
    pub(crate) fn entered_at(self, suffix: &str) -> Result<Self> {
        if suffix.is_empty() {
            return Ok(self);
        }
        let len: usize = self.len;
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

/// The sides, and their product.
fn shape(element: &Element, sides: &str) -> Result<(Vec<usize>, usize)> {
    let (mut shape, mut bytes): (Vec<usize>, usize) = (Vec::new(), element.bytes);
    for side in sides
        .split(',')
        .map(str::trim)
        .filter(|_: &&str| !sides.is_empty())
    {
        let is_count: bool = !side.is_empty() && side.bytes().all(|byte: u8| byte.is_ascii_digit());
        ensure!(is_count, "the length {side:?} is not a count");
        // `f32[1,000]` is a thousand to its writer, and would be a matrix with no columns.
        ensure!(
            shape.is_empty() || !side.starts_with('0'),
            "commas part the sides of a matrix, and {side:?} is no side; write a length without them"
        );
        let too_many = || match sides.contains(',') {
            true => format!("[{sides}] does not fit any device"),
            false => format!("{} elements do not fit any device", grouped(side)),
        };
        let side: usize = side.parse().ok().with_context(too_many)?;
        bytes = bytes.checked_mul(side).with_context(too_many)?;
        shape.push(side);
    }
    Ok((shape, bytes / element.bytes))
}

fn numbers(element: &Element, list: &str) -> Result<Vec<u8>> {
    let mut bytes: Vec<u8> = Vec::new();
    for (place, text) in (1..).zip(list.split(',')) {
        ensure!(!text.trim().is_empty(), "value {place} is empty");
        bytes.extend(element.number(text)?);
    }
    Ok(bytes)
}
