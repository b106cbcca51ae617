//! Mend: this should turn each row of `scores` into shares that add up to 1, with one thread a row.
//! A score's share is `exp(score)` over the sum of all those in its row.
//!
//! It works for small scores. But a float cannot hold `exp(89)`, and `exp(-104)` rounds to 0.
//! Adding the same number to every score of a row changes none of its shares.

use cuda_std::{GpuFloat, kernel};
use warpwise_kit::{Slot, global_id};

#[kernel]
pub unsafe fn overflow(scores: &[f32], shares: &[Slot<f32>], width: usize) {
    let start: usize = global_id() * width;
    let Some(row) = scores.get(start..start + width) else {
        return;
    };

    let mut sum: f32 = 0.0;
    for score in row {
        sum += score.exp();
    }
    for (x, score) in row.iter().enumerate() {
        // SAFETY: each row has one thread.
        unsafe { shares[start + x].set(score.exp() / sum) };
    }
}
