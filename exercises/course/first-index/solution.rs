//! A thread's number in the grid: the threads of the blocks before it, and then its own place.

use cuda_std::{kernel, thread};
use warpwise_kit::Slot;

#[kernel]
pub unsafe fn first_index(numbers: &[Slot<u32>]) {
    let i = thread::block_idx_x() * thread::block_dim_x() + thread::thread_idx_x();

    // A `Slot` is an element that all threads can reach. It is for you to keep them apart.
    // SAFETY: no two threads have the same `i`.
    unsafe { numbers[i as usize].set(i) };
}
