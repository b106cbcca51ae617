//! The block slides one tile along the rows of `a` and one down the columns of `b`. Each element
//! that it fetches serves `TILE` threads.

use cuda_std::{kernel, thread};
use warpwise_kit::{Slot, shared};

const TILE: usize = 16;

#[kernel]
pub unsafe fn tiled_product(a: &[f32], b: &[f32], product: &[Slot<f32>], n: usize) {
    let a_tile = shared!([Slot<f32>; TILE]; TILE);
    let b_tile = shared!([Slot<f32>; TILE]; TILE);
    let x = thread::thread_idx_x() as usize;
    let y = thread::thread_idx_y() as usize;
    let column = thread::block_idx_x() as usize * TILE + x;
    let row = thread::block_idx_y() as usize * TILE + y;
    // Zeros beyond the edges add nothing, so the last tile needs no special loop.
    let at = |matrix: &[f32], i, j| {
        if i < n && j < n {
            matrix[i * n + j]
        } else {
            0.0
        }
    };

    let mut sum = 0.0;
    for start in (0..n).step_by(TILE) {
        // SAFETY: each thread writes its own cells, and the last round's reads are over.
        unsafe {
            a_tile[y][x].set(at(a, row, start + x));
            b_tile[y][x].set(at(b, start + y, column));
        }
        thread::sync_threads();
        for (from_a, b_row) in a_tile[y].iter().zip(b_tile) {
            // SAFETY: nobody writes the tiles between the barriers.
            sum += unsafe { from_a.get() * b_row[x].get() };
        }
        thread::sync_threads();
    }
    if row < n && column < n {
        // SAFETY: each element has one thread.
        unsafe { product[row * n + column].set(sum) };
    }
}
