//! The files that values name with `@`.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::element::Element;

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
    pub(crate) fn read(&mut self, element: &Element, path: &Path) -> Result<Vec<u8>> {
        let path: PathBuf = self.folder.join(path);
        let notes: RefCell<&mut Vec<String>> = RefCell::new(&mut self.notes);
        let bytes: Vec<u8> =
            (element.read_file)(&path, &|note: String| notes.borrow_mut().push(note))?;
        self.paths.push(path);
        Ok(bytes)
    }
}
