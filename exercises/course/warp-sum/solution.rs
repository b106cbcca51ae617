//! The tree of `tree-sum`, in registers. A shuffle waits for the warp, so it needs no barrier.

use cuda_std::kernel;
use warpwise_kit::warp::{LANES, shuffle_down};
use warpwise_kit::{Slot, global_id, halvings};

#[kernel]
pub unsafe fn warp_sum(values: &[f32], totals: &[Slot<f32>]) {
    let i: usize = global_id();
    let mut sum: f32 = values.get(i).copied().unwrap_or(0.0);
    for half in halvings(LANES) {
        // SAFETY: all 32 lanes are here, even those with no value.
        sum += unsafe { shuffle_down(sum, half) };
    }

    if i.is_multiple_of(LANES) && i < values.len() {
        // SAFETY: one lane of each warp writes that warp's total.
        unsafe { totals[i / LANES].set(sum) };
    }
}
