//! Each number of `b` is read once, but the sums are kept in `product` and not in registers.

use cuda_std::{kernel, thread};
use warpwise_kit::{Slot, global_id};

#[kernel]
pub unsafe fn four_cells(a: &[f32], b: &[f32], product: &[Slot<f32>], n: usize) {
    let (column, top): (usize, usize) = (global_id(), thread::block_idx_y() as usize * 4);
    if column >= n {
        return;
    }
    for k in 0..n {
        let of_b: f32 = b[k * n + column];
        for row in top..n.min(top + 4) {
            let cell: &Slot<f32> = &product[row * n + column];
            // SAFETY: each cell has one thread, which writes it when `k` is 0.
            unsafe { cell.set(a[row * n + k] * of_b + if k == 0 { 0.0 } else { cell.get() }) };
        }
    }
}
