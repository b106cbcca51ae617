//! Even the lanes of one warp need a barrier between them, though only a warp's.

use cuda_std::warp::sync_warp;
use cuda_std::{kernel, thread};
use warpwise_kit::warp::LANES;
use warpwise_kit::{Slot, global_id, halvings, shared};

#[kernel]
pub unsafe fn in_step(values: &[u32], totals: &[Slot<u32>]) {
    let sums = shared!(Slot<u32>; LANES);
    let me = thread::thread_idx_x() as usize;

    // SAFETY: each lane writes its own cell.
    unsafe { sums[me].set(values.get(global_id()).copied().unwrap_or(0)) };
    thread::sync_threads();
    for half in halvings(LANES) {
        if me < half {
            // SAFETY: the round before is over, and this one writes only below `half`.
            unsafe { sums[me].set(sums[me].get() + sums[me + half].get()) };
        }
        // SAFETY: the mask names all 32 lanes, and all are here.
        unsafe { sync_warp(u32::MAX) };
    }
    if me == 0 {
        // SAFETY: one lane of each block writes that block's total.
        unsafe { totals[thread::block_idx_x() as usize].set(sums[0].get()) };
    }
}
