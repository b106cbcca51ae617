//! Shared memory that cannot race.
//!
//! An array arrives [`Shared`], with nothing in it. Filling it makes it [`Filled`]. From there the
//! only way to its cells is through the barrier, [`sync`], which hands out one view at a time.

mod barrier;
mod blank;
mod filled;
mod reusable;
mod upper;

pub use barrier::{Request, sync};
pub use blank::{Array, Shared};
pub use filled::{Filled, FilledTile};
pub use reusable::Reusable;
pub use upper::Upper;
