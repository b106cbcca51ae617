//! The tile is longer than the block, so some threads fill a second cell, even if they have no sum.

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
    if me < RADIUS {
        // SAFETY: each cell of the halo has one thread.
        unsafe {
            tile[me].set(value_or_zero(values, i as isize - RADIUS as isize));
            tile[RADIUS + threads + me].set(value_or_zero(values, (i + threads) as isize));
        }
    }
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
