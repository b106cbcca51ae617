use std::fmt::{self, Display, Formatter};

use warpwise_words::counted;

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

impl Element {
    /// How much its buffer holds: `1 element of 4 bytes`.
    pub(crate) fn extent(&self) -> String {
        let elements: String = counted(self.length, "element");
        format!(
            "{elements} of {}",
            counted(self.element_bytes.into(), "byte")
        )
    }
}

impl Display for Element {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}[{}]", self.buffer, self.index)
    }
}
