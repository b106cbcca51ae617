//! Finish: each warp should add up its own 32 of `values`, with no shared memory.
//!
//! The lanes of a warp can read each other's registers. `shuffle_down(sum, 16)` gives each lane
//! the `sum` of the lane 16 above it, if all 32 call it together. Blocks are whole warps.

use cuda_std::kernel;
use warpwise_kit::warp::{LANES, shuffle_down};
use warpwise_kit::{Slot, global_id, halvings};

#[kernel]
pub unsafe fn warp_sum(values: &[f32], totals: &[Slot<f32>]) {
    let i: usize = global_id();
    let mut sum: f32 = values.get(i).copied().unwrap_or(0.0);
    // TODO: gather the warp's sum in lane 0.

    if i.is_multiple_of(LANES) && i < values.len() {
        // SAFETY: one lane of each warp writes that warp's total.
        unsafe { totals[i / LANES].set(sum) };
    }
}
