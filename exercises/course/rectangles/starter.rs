//! Mend: this should multiply two matrices, with one thread a cell. It works if they are square.
//!
//! `a` has `height` rows of `depth`, and `b` has `depth` rows of `width`. So `product` has `height`
//! rows of `width`. Each is stored row after row.

use cuda_std::{kernel, thread};
use warpwise_kit::Slot;

#[kernel]
pub unsafe fn rectangles(
    a: &[f32],
    b: &[f32],
    product: &[Slot<f32>],
    width: usize,
    height: usize,
    depth: usize,
) {
    let x: usize =
        (thread::block_idx_x() * thread::block_dim_x() + thread::thread_idx_x()) as usize;
    let y: usize =
        (thread::block_idx_y() * thread::block_dim_y() + thread::thread_idx_y()) as usize;

    if x < width && y < height {
        let mut sum: f32 = 0.0;
        for k in 0..depth {
            sum += a[y * height + k] * b[k * depth + x];
        }
        // SAFETY: each cell has one thread.
        unsafe { product[y * width + x].set(sum) };
    }
}
