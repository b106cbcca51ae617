//! What a lesson's host code nearly always needs.

pub use anyhow::Result;
pub use cust::memory::{CopyDestination, DeviceBox, DeviceBuffer};
pub use warpwise::{Launch, blocks_for, grid_over};
pub use warpwise_harness::bench::peers;
pub use warpwise_harness::error::skip_unless;
pub use warpwise_harness::lab::{
    Knob, Lab, Lesson, Trial, Variant, Verdict, Workload, micros_since,
};
pub use warpwise_harness::memory::poisoned;
pub use warpwise_harness::{input, picture};
pub use warpwise_words::{duration, grouped};

/// The sides of a 2-D grid or block.
pub type Xy = (u32, u32);

pub const WHOLE_WARPS: &str = "needs blocks of whole warps (32 threads each)";
