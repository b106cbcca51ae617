//! Kinds of memory that `cust` has no safe type for.

mod pinned;
mod pitched;
mod poison;

pub use pinned::PinnedBuffer;
pub use pitched::PitchedBuffer;
pub use poison::{poison, poisoned};
