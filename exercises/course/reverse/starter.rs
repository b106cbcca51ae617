//! Mend: one block should reverse `values` in place, with one thread an element.
//!
//! The threads of a block can pass values through shared memory. But they do not run in step: one
//! may finish before another has begun. Small blocks often get the right answer all the same,
//! which is what makes this mistake so hard to find by testing.

use cuda_std::{kernel, thread};
use warpwise_kit::{MAX_BLOCK, Slot, shared};

#[kernel]
pub unsafe fn reverse(values: &[Slot<u32>]) {
    let copy = shared!(Slot<u32>; MAX_BLOCK);
    let me = thread::thread_idx_x() as usize;
    let opposite = values.len() - 1 - me;

    // SAFETY: each thread has an element and a cell of its own.
    unsafe { copy[me].set(values[me].get()) };
    // SAFETY: every cell has been written by now.
    unsafe { values[me].set(copy[opposite].get()) };
}
