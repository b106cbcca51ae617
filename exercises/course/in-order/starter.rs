//! Finish: one warp should pack the odd `values` into `kept`, in their order. From 3, 8, 4, 1, 6, 5
//! it makes 3, 1, 5.
//!
//! A value's place is the number of kept values before it. The warp takes 32 values at a time, and
//! votes: bit `n` of `votes` is set if lane `n` keeps its value. `kept` has just enough room.

use cuda_std::{kernel, thread};
use warpwise_kit::Slot;
use warpwise_kit::warp::{LANES, ballot};

#[kernel]
pub unsafe fn in_order(values: &[u32], kept: &[Slot<u32>]) {
    let lane: usize = thread::thread_idx_x() as usize;

    let mut taken: u32 = 0;
    for chunk in values.chunks(LANES) {
        let value: u32 = chunk.get(lane).copied().unwrap_or(0);
        let is_odd: bool = value % 2 == 1;
        // SAFETY: all 32 lanes are here, even those with no value.
        let votes: u32 = unsafe { ballot(is_odd) };
        // TODO: if this lane keeps its value, write it to its place in `kept`.
        taken += votes.count_ones();
    }
}
