use std::fmt::{self, Display, Formatter};

use super::Space;

/// A place in or near a buffer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Element {
    pub space: Space,
    pub buffer: String,
    /// Of the access; 0 if there was none.
    pub address: u64,
    /// Negative before the buffer's start.
    pub index: i64,
    /// The buffer's length in whole elements.
    pub length: u64,
    pub element_bytes: u32,
}

impl Display for Element {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}[{}]", self.buffer, self.index)
    }
}
