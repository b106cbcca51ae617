//! Mend: each block should leave the sum of its own stretch of `values` in `sums`.
//!
//! A block has one thread an element, except that the last may run out of elements. Shared memory
//! is not cleared for you: it holds whatever the block before left there.

use cuda_std::{kernel, thread};
use warpwise_kit::{MAX_BLOCK, Slot, global_id, shared};

#[kernel]
pub unsafe fn last_block(values: &[u32], sums: &[Slot<u32>]) {
    let cells = shared!(Slot<u32>; MAX_BLOCK);
    let me = thread::thread_idx_x() as usize;
    let threads = thread::block_dim_x() as usize;

    if let Some(&value) = values.get(global_id()) {
        // SAFETY: each thread writes its own cell.
        unsafe { cells[me].set(value) };
    }
    thread::sync_threads();

    if me == 0 {
        let mut sum = 0;
        for cell in &cells[..threads] {
            // SAFETY: every cell was written before the barrier.
            sum += unsafe { cell.get() };
        }
        // SAFETY: one thread of each block writes that block's sum.
        unsafe { sums[thread::block_idx_x() as usize].set(sum) };
    }
}
