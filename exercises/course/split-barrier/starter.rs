//! Mend: one block should take the smallest of `values` away from each, with one thread an element.
//!
//! A barrier waits until all the block's threads have reached it: that barrier, not just any. On a
//! GPU this kernel might hang, give a wrong answer, or work until the day that it matters.

use cuda_std::{kernel, thread};
use warpwise_kit::{MAX_BLOCK, Slot, halvings, shared};

#[kernel]
pub unsafe fn split_barrier(values: &[u32], excesses: &[Slot<u32>]) {
    let least = shared!(Slot<u32>; MAX_BLOCK);
    let me = thread::thread_idx_x() as usize;
    let threads = thread::block_dim_x() as usize;

    // SAFETY: each thread writes its own cell.
    unsafe { least[me].set(values[me]) };
    for half in halvings(threads.next_power_of_two()) {
        if me < half && me + half < threads {
            thread::sync_threads();
            // SAFETY: this round writes only below `half`, one cell a thread.
            unsafe { least[me].set(least[me].get().min(least[me + half].get())) };
        }
    }
    thread::sync_threads();
    // SAFETY: nobody writes `least` after the barrier, and each element has one thread.
    unsafe { excesses[me].set(values[me] - least[0].get()) };
}
