//! Speed up: this transposes a matrix of `height` rows correctly, but queues for shared memory.
//!
//! Shared memory has 32 banks, and word `n` lies in bank `n % 32`. Lanes that want different words
//! of one bank take turns. Blocks are `TILE` by `TILE` threads, so a warp is one row of a block.

use cuda_std::{kernel, thread};
use warpwise_kit::{Slot, shared};

const TILE: usize = 32;

#[kernel]
pub unsafe fn banks(input: &[u32], output: &[Slot<u32>], width: usize, height: usize) {
    let tile = shared!([Slot<u32>; TILE]; TILE);
    let lane = thread::thread_idx_x() as usize;
    let row = thread::thread_idx_y() as usize;
    let left = thread::block_idx_x() as usize * TILE;
    let top = thread::block_idx_y() as usize * TILE;

    let (x, y) = (left + lane, top + row);
    if x < width && y < height {
        // SAFETY: each cell has one thread.
        unsafe { tile[row][lane].set(input[y * width + x]) };
    }
    thread::sync_threads();

    // The lanes now go down a column of `input`, which is along a row of `output`.
    let (x, y) = (left + row, top + lane);
    if x < width && y < height {
        // SAFETY: nobody writes `tile` after the barrier, and each element has one thread.
        unsafe { output[x * height + y].set(tile[lane][row].get()) };
    }
}
