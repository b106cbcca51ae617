//! With the loop over `k` outside, one read of `b` serves four sums, which stay in registers.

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

    let mut sums: [f32; CELLS] = [0.0; CELLS];
    for k in 0..n {
        let of_b: f32 = b[k * n + column];
        for (cell, sum) in sums.iter_mut().enumerate() {
            if top + cell < n {
                *sum += a[(top + cell) * n + k] * of_b;
            }
        }
    }
    for (cell, &sum) in sums.iter().enumerate() {
        if top + cell < n {
            // SAFETY: each cell has one thread.
            unsafe { product[(top + cell) * n + column].set(sum) };
        }
    }
}
