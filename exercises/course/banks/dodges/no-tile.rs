//! With no shared memory there are no conflicts, but each write takes a sector of its own.

use cuda_std::{kernel, thread};
use warpwise_kit::Slot;

#[kernel]
pub unsafe fn banks(input: &[u32], output: &[Slot<u32>], width: usize, height: usize) {
    let x: usize = (thread::block_idx_x() * 32 + thread::thread_idx_x()) as usize;
    let y: usize = (thread::block_idx_y() * 32 + thread::thread_idx_y()) as usize;
    if x < width && y < height {
        // SAFETY: each element has one thread.
        unsafe { output[x * height + y].set(input[y * width + x]) };
    }
}
