//! A spare cell on each row of the tile spreads a column over all 32 banks.

use cuda_std::{kernel, thread};
use warpwise_kit::{Slot, shared};

const TILE: usize = 32;

#[kernel]
pub unsafe fn banks(input: &[u32], output: &[Slot<u32>], width: usize, height: usize) {
    let tile = shared!([Slot<u32>; TILE + 1]; TILE);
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
