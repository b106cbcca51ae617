//! Speed up: this multiplies two `n` by `n` matrices correctly, but each thread reads the same
//! column of `b` four times over.
//!
//! A thread works out `CELLS` cells of `product`, one below the other. Let it read each number of
//! `b` once, and use it for all of them. That needs no shared memory, only a few registers. `n`
//! need not be a multiple of `CELLS`.

use cuda_std::{kernel, thread};
use warpwise_kit::{Slot, global_id};

const CELLS: usize = 4;

#[kernel]
pub unsafe fn four_cells(a: &[f32], b: &[f32], product: &[Slot<f32>], n: usize) {
    let column: usize = global_id();
    let top: usize = thread::block_idx_y() as usize * CELLS;
    if column >= n {
        return;
    }

    for row in top..n.min(top + CELLS) {
        let mut sum: f32 = 0.0;
        for k in 0..n {
            sum += a[row * n + k] * b[k * n + column];
        }
        // SAFETY: each cell has one thread.
        unsafe { product[row * n + column].set(sum) };
    }
}
