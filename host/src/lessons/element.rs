use std::fmt::Debug;

use cust::memory::DeviceCopy;
use kernels_gpu::Number;
use warpwise_harness::bench::peers::{self, Peer};

/// A type that the generic kernels have been made for.
pub trait Element: Number + DeviceCopy + Debug + PartialEq + From<u8> + Into<f64> {
    /// Thrust's addition of two vectors of it.
    const THRUST_ADD: Peer<Self, Self>;
}

impl Element for i32 {
    const THRUST_ADD: Peer<Self, Self> = peers::THRUST_ADD_INTS;
}

impl Element for f32 {
    const THRUST_ADD: Peer<Self, Self> = peers::THRUST_ADD_FLOATS;
}
