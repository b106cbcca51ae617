//! With the row's largest score taken off, no term is above 1, and one of them is exactly 1.

use cuda_std::{GpuFloat, kernel};
use warpwise_kit::{Slot, global_id};

#[kernel]
pub unsafe fn overflow(scores: &[f32], shares: &[Slot<f32>], width: usize) {
    let start: usize = global_id() * width;
    let Some(row) = scores.get(start..start + width) else {
        return;
    };

    let max: f32 = row.iter().copied().fold(f32::MIN, f32::max);
    let mut sum: f32 = 0.0;
    for score in row {
        sum += (score - max).exp();
    }
    for (x, score) in row.iter().enumerate() {
        // SAFETY: each row has one thread.
        unsafe { shares[start + x].set((score - max).exp() / sum) };
    }
}
