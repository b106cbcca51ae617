//! Whether a buffer holds what it should.

use std::fmt;
use std::str::FromStr;

use crate::contents::Contents;
use crate::element::Element;

/// A number passes if it is within `absolute + relative × |expected|`. The default is exact.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tolerance {
    pub absolute: f64,
    pub relative: f64,
}

/// `0.01`, which is absolute; `abs=0.01`, `rel=1e-5`, or both with a comma.
impl FromStr for Tolerance {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const FORMS: &str = "expected 0.01, rel=1e-5 or abs=0.01,rel=1e-5, with no number below 0";
        let (mut absolute, mut relative): (Option<f64>, Option<f64>) = (None, None);
        for part in text.split(',') {
            let (name, number): (&str, &str) = part.split_once('=').unwrap_or(("abs", part));
            let number: f64 = number.trim().parse().or(Err(FORMS))?;
            let bound: &mut Option<f64> = match name.trim() {
                "abs" => &mut absolute,
                "rel" => &mut relative,
                _ => return Err(FORMS),
            };
            // A decimal comma, as in `rel=0,5`, must not read as two bounds.
            let is_bare: bool = part != text && !part.contains('=');
            if is_bare || bound.replace(number).is_some() || !(0.0..f64::INFINITY).contains(&number)
            {
                return Err(FORMS);
            }
        }
        Ok(Self {
            absolute: absolute.unwrap_or(0.0),
            relative: relative.unwrap_or(0.0),
        })
    }
}

impl Tolerance {
    /// `-0.0` passes for `0.0`. An infinity passes only for itself, and a NaN only for a NaN.
    fn accepts(self, element: &Element, found: &[u8], expected: &[u8]) -> bool {
        if found == expected {
            return true;
        }
        let [a, b]: [f64; 2] = [found, expected].map(element.to_real);
        let distance: f64 = match element.to_whole {
            // Neighbours past 2^53 are the same `f64`.
            Some(to_whole) => to_whole(found).abs_diff(to_whole(expected)) as f64,
            None if a.is_finite() && b.is_finite() => (a - b).abs(),
            None => return a.is_nan() && b.is_nan(),
        };
        distance <= self.absolute + self.relative * b.abs()
    }
}

/// How many elements of a buffer are wrong, and the first of them.
pub struct Mismatch {
    pub name: String,
    pub element: &'static Element,
    pub differing: usize,
    pub len: usize,
    pub index: usize,
    /// The same element by the buffer's shape: its row and column, say.
    pub position: Vec<usize>,
    /// `None` if nothing wrote it.
    pub found: Option<Vec<u8>>,
    pub expected: Vec<u8>,
}

impl Contents {
    /// An element that nothing wrote is wrong, whatever it happens to hold.
    ///
    /// # Panics
    /// Unless all of the buffer was read back, and `expected` is as long.
    pub fn compare(&self, expected: &[u8], tolerance: Tolerance) -> Option<Mismatch> {
        assert_eq!(
            [self.bytes.len(), expected.len()],
            [self.len * self.element.bytes; 2]
        );
        let pairs = self.elements().zip(expected.chunks(self.element.bytes));
        let mut wrong =
            (pairs.enumerate()).filter(|&(index, (found, expected)): &(usize, (&[u8], &[u8]))| {
                self.is_unwritten(index) || !tolerance.accepts(self.element, found, expected)
            });
        let (index, (found, expected)): (usize, (&[u8], &[u8])) = wrong.next()?;
        Some(Mismatch {
            name: self.name.clone(),
            element: self.element,
            differing: 1 + wrong.count(),
            len: self.len,
            index,
            position: position(index, &self.shape),
            found: (!self.is_unwritten(index)).then(|| found.to_vec()),
            expected: expected.to_vec(),
        })
    }
}

fn position(mut index: usize, shape: &[usize]) -> Vec<usize> {
    let mut position: Vec<usize> = shape.to_vec();
    for side in position.iter_mut().rev() {
        (*side, index) = (index % *side, index / *side);
    }
    position
}

/// The first wrong element: "`c[3]` is 1.0, but should be 2.0".
impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "`{}[{}]` ", self.name, self.index)?;
        if self.position.len() > 1 {
            write!(f, "(at {:?}) ", self.position)?;
        }
        match &self.found {
            Some(found) => write!(f, "is {}", (self.element.to_text)(found))?,
            None => write!(f, "was never written")?,
        }
        write!(
            f,
            ", but should be {}",
            (self.element.to_text)(&self.expected)
        )
    }
}
