//! When the maximum rises, the sum so far is scaled down, as if it had known of the new one.

use cuda_std::{GpuFloat, kernel};
use warpwise_kit::{Slot, global_id};

#[kernel]
pub unsafe fn one_pass(scores: &[f32], maxima: &[Slot<f32>], sums: &[Slot<f32>], height: usize) {
    let (x, width): (usize, usize) = (global_id(), sums.len());
    if x >= width {
        return;
    }

    let mut max: f32 = f32::MIN;
    let mut sum: f32 = 0.0;
    for y in 0..height {
        let score: f32 = scores[y * width + x];
        let new_max: f32 = max.max(score);
        sum = sum * (max - new_max).exp() + (score - new_max).exp();
        max = new_max;
    }
    // SAFETY: each column has one thread.
    unsafe {
        maxima[x].set(max);
        sums[x].set(sum);
    }
}
