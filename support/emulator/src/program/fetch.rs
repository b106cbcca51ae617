use crate::memory::Geometry;
use crate::registers::{Register, Source};

pub struct Fetch {
    pub texture: Source,
    pub geometry: Geometry,
    /// The third may be the layer. Those that the instruction lacks are zero.
    pub coordinates: [Source; 3],
    /// Whether they are integers.
    pub is_by_index: bool,
    pub channels: Vec<Register>,
}
