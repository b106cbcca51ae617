use crate::registers::{Register, Source};

pub struct Fetch {
    pub texture: Source,
    pub index: Source,
    pub channels: Vec<Register>,
}
