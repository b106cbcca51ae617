//! Finish: one block should set each `totals[i]` to the sum of `values[0]` up to `values[i]`, with
//! one thread an element. From 3, 1, 4, 1 it makes 3, 4, 8, 9.
//!
//! Each total seems to need the one before it, yet 1,024 of them take only ten rounds. The block
//! can have any size. A loop in which each thread adds up all before it will miss the goal.

use cuda_std::{kernel, thread};
use warpwise_kit::{MAX_BLOCK, Slot, shared};

#[kernel]
pub unsafe fn scan(values: &[u32], totals: &[Slot<u32>]) {
    let sums = shared!(Slot<u32>; MAX_BLOCK);
    let me = thread::thread_idx_x() as usize;
    let threads = thread::block_dim_x() as usize;

    let mut sum = values[me];
    // TODO: add the values before this one to `sum`, passing partial sums through `sums`.

    // SAFETY: each total has one thread.
    unsafe { totals[me].set(sum) };
}
