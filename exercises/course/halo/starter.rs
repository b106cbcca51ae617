//! Finish: each sum should be an element plus the `RADIUS` neighbours on either side of it. Beyond
//! the ends of `values` there are zeros.
//!
//! Each value is wanted five times, so a block first copies its stretch to a tile. But its outer
//! threads also need a few values of the stretches next door, which are called the halo. There is
//! a thread for each element, and a block has at least `RADIUS` threads.

use cuda_std::{kernel, thread};
use warpwise_kit::{MAX_BLOCK, Slot, global_id, shared};

const RADIUS: usize = 2;

#[kernel]
pub unsafe fn halo(values: &[u32], sums: &[Slot<u32>]) {
    let tile: &[Slot<u32>] = shared!(Slot<u32>; MAX_BLOCK + 2 * RADIUS);
    let me: usize = thread::thread_idx_x() as usize;
    let threads: usize = thread::block_dim_x() as usize;
    let i: usize = global_id();

    // SAFETY: each thread writes its own cell.
    unsafe { tile[RADIUS + me].set(value_or_zero(values, i as isize)) };
    // TODO: fill the `RADIUS` cells before the block's own, and the `RADIUS` cells after them.
    thread::sync_threads();

    if i < sums.len() {
        let mut sum: u32 = 0;
        for cell in &tile[me..me + 2 * RADIUS + 1] {
            // SAFETY: the tile was filled before the barrier.
            sum += unsafe { cell.get() };
        }
        // SAFETY: each sum has one thread.
        unsafe { sums[i].set(sum) };
    }
}

/// As a `usize`, a negative index is far past the end.
fn value_or_zero(values: &[u32], index: isize) -> u32 {
    values.get(index as usize).copied().unwrap_or(0)
}
