//! One pass, which takes the maximum off only at the end. By then the sum has overflowed.

use cuda_std::{GpuFloat, kernel};
use warpwise_kit::{Slot, global_id};

#[kernel]
pub unsafe fn one_pass(scores: &[f32], maxima: &[Slot<f32>], sums: &[Slot<f32>], height: usize) {
    let (x, width): (usize, usize) = (global_id(), sums.len());
    if x < width {
        let (mut max, mut sum): (f32, f32) = (f32::MIN, 0.0);
        for score in (0..height).map(|y: usize| scores[y * width + x]) {
            (max, sum) = (max.max(score), sum + score.exp());
        }
        // SAFETY: each column has one thread.
        unsafe {
            maxima[x].set(max);
            sums[x].set(sum / max.exp());
        }
    }
}
