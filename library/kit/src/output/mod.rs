//! Outputs. Each type shares a buffer out in one way, and is used up by taking your share. So no
//! two threads ever hold the same element.

mod line;
mod picture;

pub use line::{GridStride, PerBlock, PerThread};
pub use picture::{PerPixel, PerTile};
