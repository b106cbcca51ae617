//! Finish: make each thread write its own number in the grid, so that `numbers` counts 0, 1, 2, …
//!
//! A kernel is the code of one thread, and a launch runs it on many: a grid of equal blocks, each
//! of several threads. A thread knows only its place in its block, and its block's place in the
//! grid. Here the grid has exactly one thread for each element.

use cuda_std::{kernel, thread};
use warpwise_kit::Slot;

#[kernel]
pub unsafe fn first_index(numbers: &[Slot<u32>]) {
    // TODO: this is right only in block 0. See `thread::block_idx_x` and `thread::block_dim_x`.
    let i = thread::thread_idx_x();

    // A `Slot` is an element that all threads can reach. It is for you to keep them apart.
    // SAFETY: no two threads have the same `i`.
    unsafe { numbers[i as usize].set(i) };
}
