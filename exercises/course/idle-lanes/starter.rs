//! Speed up: this block adds up `values` correctly, but most lanes of its warps stand idle.
//!
//! A warp runs an instruction for all its lanes at once, and takes as long for one lane as for 32.
//! Here the threads at work are every second one, then every fourth, so every warp has a few.

use cuda_std::{kernel, thread};
use warpwise_kit::{MAX_BLOCK, Slot, halvings, shared};

#[kernel]
pub unsafe fn idle_lanes(values: &[u32], total: &Slot<u32>) {
    let sums = shared!(Slot<u32>; MAX_BLOCK);
    let me = thread::thread_idx_x() as usize;
    let threads = thread::block_dim_x() as usize;

    // SAFETY: each thread writes its own cell.
    unsafe { sums[me].set(values[me]) };
    thread::sync_threads();

    let mut gap = 1;
    while gap < threads {
        if me.is_multiple_of(2 * gap) && me + gap < threads {
            // SAFETY: no thread at work in this round reads another's cell.
            unsafe { sums[me].set(sums[me].get() + sums[me + gap].get()) };
        }
        thread::sync_threads();
        gap *= 2;
    }
    if me == 0 {
        // SAFETY: the last round is over, and only thread 0 writes the result.
        unsafe { total.set(sums[0].get()) };
    }
}
