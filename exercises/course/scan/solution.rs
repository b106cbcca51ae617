//! The scan of Hillis and Steele. Each round doubles the number of values that a cell has summed.

use cuda_std::{kernel, thread};
use warpwise_kit::{MAX_BLOCK, Slot, shared};

#[kernel]
pub unsafe fn scan(values: &[u32], totals: &[Slot<u32>]) {
    let sums = shared!(Slot<u32>; MAX_BLOCK);
    let me = thread::thread_idx_x() as usize;
    let threads = thread::block_dim_x() as usize;

    let mut sum = values[me];
    let mut reach = 1;
    while reach < threads {
        // SAFETY: each thread writes its own cell, and the last round's reads are over.
        unsafe { sums[me].set(sum) };
        thread::sync_threads();
        if me >= reach {
            // SAFETY: nobody writes between the barriers.
            sum += unsafe { sums[me - reach].get() };
        }
        thread::sync_threads();
        reach *= 2;
    }

    // SAFETY: each total has one thread.
    unsafe { totals[me].set(sum) };
}
