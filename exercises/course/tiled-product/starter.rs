//! Speed up: this multiplies two `n` by `n` matrices correctly, but reads each element `n` times.
//!
//! A block of `TILE` by `TILE` threads works out one square of `product`. All the threads in a row
//! of it read the same row of `a`, and all in a column the same column of `b`. Let the block fetch
//! each element once, into shared memory. `n` need not be a multiple of `TILE`.

use cuda_std::{kernel, thread};
use warpwise_kit::{Slot, shared};

const TILE: usize = 16;

#[kernel]
pub unsafe fn tiled_product(a: &[f32], b: &[f32], product: &[Slot<f32>], n: usize) {
    let x = thread::thread_idx_x() as usize;
    let y = thread::thread_idx_y() as usize;
    let column = thread::block_idx_x() as usize * TILE + x;
    let row = thread::block_idx_y() as usize * TILE + y;

    if row < n && column < n {
        let mut sum = 0.0;
        for k in 0..n {
            sum += a[row * n + k] * b[k * n + column];
        }
        // SAFETY: each element has one thread.
        unsafe { product[row * n + column].set(sum) };
    }
}
