//! Shows the emulator's findings on the lines of a kernel's source, for `warpwise` and the tutor.

mod diagnostic;
mod shared_arrays;

use std::borrow::Cow;

pub use diagnostic::render;
pub use shared_arrays::{name_shared_array, shared_array_name};

/// A line of a file.
pub struct Place<'a> {
    pub file: String,
    /// From 1.
    pub line: usize,
    /// All of the file, if it can be had.
    pub text: Option<Cow<'a, str>>,
}

impl Place<'_> {
    pub fn code(&self) -> Option<&str> {
        self.text.as_ref()?.lines().nth(self.line.checked_sub(1)?)
    }
}
