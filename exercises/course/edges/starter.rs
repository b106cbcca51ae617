//! Mend: each sum should be an element plus its two neighbours. At either end, the element itself
//! stands in for the neighbour that is missing.
//!
//! Unlike a pointer, a slice checks its index. A GPU cannot unwind, so the panic is a `trap` that
//! stops the whole kernel.

use cuda_std::kernel;
use warpwise_kit::{Slot, grid_stride};

#[kernel]
pub unsafe fn edges(values: &[u32], sums: &[Slot<u32>]) {
    // The loop that you wrote in `any-grid`.
    for i in grid_stride(values.len()) {
        let left = values[i - 1];
        let right = values[i + 1];
        // SAFETY: each sum has one thread.
        unsafe { sums[i].set(left + values[i] + right) };
    }
}
