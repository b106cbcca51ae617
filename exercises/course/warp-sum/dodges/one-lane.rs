//! One lane of each warp reads all 32 values, while the others have nothing to do.

use cuda_std::kernel;
use warpwise_kit::{Slot, global_id};

#[kernel]
pub unsafe fn warp_sum(values: &[f32], totals: &[Slot<f32>]) {
    let i: usize = global_id();
    if i.is_multiple_of(32) && i < values.len() {
        // SAFETY: one lane of each warp writes that warp's total.
        unsafe { totals[i / 32].set(values[i..].iter().take(32).sum()) };
    }
}
