//! The files that values come from.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use warpwise_harness::input::Data;
use warpwise_words::counted;

use crate::element::Element;
use crate::picture;

#[derive(Default)]
pub struct Inputs {
    /// Where a relative path starts. By default, the current folder.
    pub folder: PathBuf,
    /// Every file that was read, so that none is overwritten.
    pub paths: Vec<PathBuf>,
    /// What the user should know of how they were read.
    pub notes: Vec<String>,
}

impl Inputs {
    /// `wanted` is the shape that was asked for, or empty.
    pub(crate) fn read(
        &mut self,
        element: &Element,
        path: &Path,
        wanted: &[usize],
    ) -> Result<Data<u8>> {
        let path: PathBuf = self.folder.join(path);
        let notes: RefCell<&mut Vec<String>> = RefCell::new(&mut self.notes);
        let width: usize = match *wanted {
            [_, .., width] => width,
            _ => 1,
        };
        let data: Data<u8> =
            (element.read_file)(&path, width, &|note: String| notes.borrow_mut().push(note))?;
        self.paths.push(path);
        Ok(data)
    }

    /// As `read`, but a picture too becomes elements. Gives their shape with them.
    pub(crate) fn elements(
        &mut self,
        element: &Element,
        path: &Path,
        wanted: &[usize],
    ) -> Result<(Vec<u8>, Vec<usize>)> {
        match self.read(element, path, wanted)? {
            Data::Numbers { values, shape } => Ok((values, shape)),
            Data::Picture(picture) => picture::elements(&picture, element, wanted)
                .map_err(|cause: anyhow::Error| anyhow!("{}: {cause}", path.display())),
        }
    }
}

/// Sides may be merged or split, since that moves no element. `[3,2]` for `[2,3]` is a mistake.
pub(crate) fn check_shape(wanted: &[usize], found: &[usize]) -> Result<()> {
    let [len, count]: [usize; 2] = [wanted, found].map(|shape: &[usize]| shape.iter().product());
    let values: String = counted(count as u64, "value");
    ensure!(count == len, "the length is {len}, but there are {values}");
    let strides = |shape: &[usize]| -> Vec<usize> {
        (0..=shape.len())
            .map(|side: usize| shape[side..].iter().product())
            .collect()
    };
    let (a, b): (Vec<usize>, Vec<usize>) = (strides(wanted), strides(found));
    let is_within = |a: &[usize], b: &[usize]| a.iter().all(|stride: &usize| b.contains(stride));
    ensure!(
        is_within(&a, &b) || is_within(&b, &a),
        "the shape is {wanted:?}, but the file's is {found:?}; rows come first"
    );
    Ok(())
}
