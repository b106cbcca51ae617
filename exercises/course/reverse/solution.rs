//! A barrier stands between a write to shared memory and another thread's read of it.

use cuda_std::{kernel, thread};
use warpwise_kit::{MAX_BLOCK, Slot, shared};

#[kernel]
pub unsafe fn reverse(values: &[Slot<u32>]) {
    let copy = shared!(Slot<u32>; MAX_BLOCK);
    let me = thread::thread_idx_x() as usize;
    let opposite = values.len() - 1 - me;

    // SAFETY: each thread has an element and a cell of its own.
    unsafe { copy[me].set(values[me].get()) };
    thread::sync_threads();
    // SAFETY: every cell has been written by now.
    unsafe { values[me].set(copy[opposite].get()) };
}
