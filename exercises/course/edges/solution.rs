//! Clamping an index repeats the element at the edge.

use cuda_std::kernel;
use warpwise_kit::{Slot, grid_stride};

#[kernel]
pub unsafe fn edges(values: &[u32], sums: &[Slot<u32>]) {
    // The loop that you wrote in `any-grid`.
    for i in grid_stride(values.len()) {
        let left = values[i.saturating_sub(1)];
        let right = values[(i + 1).min(values.len() - 1)];
        // SAFETY: each sum has one thread.
        unsafe { sums[i].set(left + values[i] + right) };
    }
}
