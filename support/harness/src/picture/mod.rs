//! Drawing. The font is compiled in, so pictures are the same on every machine.

mod animation;
mod canvas;
mod cells;
mod chart;
mod key;
mod sheet;

pub use animation::Animation;
pub use canvas::{Canvas, ink};
pub use cells::{Cells, Move};
pub use chart::bar_chart;
pub use key::colour_key;
pub use sheet::{difference, from_pixels, sheet};
