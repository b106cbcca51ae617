//! Neighbouring lanes take neighbouring elements, so a warp uses all of each sector that it reads.

use cuda_std::kernel;
use warpwise_kit::{Slot, grid_stride};

#[kernel]
pub unsafe fn coalesce(values: &[u32], squares: &[Slot<u32>]) {
    for i in grid_stride(values.len()) {
        // SAFETY: each element has one thread.
        unsafe { squares[i].set(values[i] * values[i]) };
    }
}
