//! Finish: one block should add up `values`, with one thread an element.
//!
//! Do it as a tree. In each round, half of the threads still at work add another's cell to their
//! own, so 1,024 values take ten rounds. The block can have any size, such as 3 or 48.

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

    // TODO: gather the sum in `sums[0]`. `halvings(8)` yields 4, 2 and 1.

    if me == 0 {
        // SAFETY: the last round is over, and only thread 0 writes the result.
        unsafe { total.set(sums[0].get()) };
    }
}
