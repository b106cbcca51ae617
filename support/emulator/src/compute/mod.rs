//! What operations make of a warp's values, and the parts that `isa` builds instructions from.

mod apply;
mod atomic;
mod collective;
mod half;
mod matrix;
mod nan;
pub mod sampling;
mod special;
pub mod texel;
mod value;

pub use apply::{Compute, add, all_lanes, each_lane, map, map2, map3, test};
pub use atomic::Update;
pub use collective::{Collective, Exchange, Shuffle};
pub use half::{Half, each_half};
pub use matrix::{Fragment, Number, Part, Product};
pub use nan::propagated;
pub use special::Special;
pub use value::{Integer, Value, flush};
pub(crate) use value::{with_float, with_integer};
