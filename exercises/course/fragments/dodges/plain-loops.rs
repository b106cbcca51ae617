//! Each lane works out four cells by itself, with no tensor core.

use cuda_std::kernel;
use warpwise_kit::{Slot, block_stride};

#[kernel]
pub unsafe fn fragments(a: &[f32], b: &[f32], product: &[Slot<f32>], depth: usize) {
    for cell in block_stride(16 * 8) {
        let terms = (0..depth).map(|k: usize| a[cell / 8 * depth + k] * b[k * 8 + cell % 8]);
        // SAFETY: each cell has one lane.
        unsafe { product[cell].set(terms.sum()) };
    }
}
