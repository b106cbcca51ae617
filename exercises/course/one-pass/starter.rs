//! Speed up: this finds the two numbers that a softmax needs correctly, but reads each score twice.
//!
//! Each thread takes a column of `scores`, so that a warp's reads lie side by side. It leaves the
//! column's largest score in `maxima`, and the sum of `exp(score - max)` in `sums`. Find both in
//! one pass, although the largest score may come last.

use cuda_std::{GpuFloat, kernel};
use warpwise_kit::{Slot, global_id};

#[kernel]
pub unsafe fn one_pass(scores: &[f32], maxima: &[Slot<f32>], sums: &[Slot<f32>], height: usize) {
    let (x, width): (usize, usize) = (global_id(), sums.len());
    if x >= width {
        return;
    }

    let mut max: f32 = f32::MIN;
    for y in 0..height {
        max = max.max(scores[y * width + x]);
    }
    let mut sum: f32 = 0.0;
    for y in 0..height {
        sum += (scores[y * width + x] - max).exp();
    }
    // SAFETY: each column has one thread.
    unsafe {
        maxima[x].set(max);
        sums[x].set(sum);
    }
}
