//! A tree halves the cells in each round. Starting from a power of two leaves no odd one out.

use cuda_std::{kernel, thread};
use warpwise_kit::{MAX_BLOCK, Slot, halvings, shared};

#[kernel]
pub unsafe fn tree_sum(values: &[u32], total: &Slot<u32>) {
    let sums = shared!(Slot<u32>; MAX_BLOCK);
    let me = thread::thread_idx_x() as usize;
    let threads = thread::block_dim_x() as usize;

    // SAFETY: each thread writes its own cell.
    unsafe { sums[me].set(values[me]) };
    thread::sync_threads();

    for half in halvings(threads.next_power_of_two()) {
        if me < half && me + half < threads {
            // SAFETY: this round writes only below `half`, one cell a thread.
            unsafe { sums[me].set(sums[me].get() + sums[me + half].get()) };
        }
        thread::sync_threads();
    }

    if me == 0 {
        // SAFETY: the last round is over, and only thread 0 writes the result.
        unsafe { total.set(sums[0].get()) };
    }
}
