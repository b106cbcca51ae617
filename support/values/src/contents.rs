//! A buffer or a symbol, as it is after the launch.

use std::ops::Range;

use serde::{Serialize, Serializer};

use crate::element::Element;

pub struct Contents {
    pub name: String,
    pub element: &'static Element,
    /// Its sides, outermost first.
    pub shape: Vec<usize>,
    /// In elements. `bytes` may hold only the first of them.
    pub len: usize,
    pub bytes: Vec<u8>,
    /// The runs of elements that nothing has written, in order. Only the emulator knows of any.
    pub unwritten: Vec<Range<u64>>,
}

impl Contents {
    /// As it would be asked for: `u8[480,640]`.
    pub fn kind(&self) -> String {
        let sides: Vec<String> = self.shape.iter().map(usize::to_string).collect();
        format!("{}[{}]", self.element.name, sides.join(","))
    }

    pub fn elements(&self) -> impl Iterator<Item = &[u8]> {
        self.bytes.chunks_exact(self.element.bytes)
    }

    pub fn is_unwritten(&self, index: usize) -> bool {
        let index: u64 = index as u64;
        let next: usize = (self.unwritten).partition_point(|run: &Range<u64>| run.end <= index);
        (self.unwritten.get(next)).is_some_and(|run: &Range<u64>| run.contains(&index))
    }
}

/// One element at a time, since a tree of JSON values would be many times the buffer's size.
impl Serialize for Contents {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.elements().map(self.element.to_json))
    }
}
