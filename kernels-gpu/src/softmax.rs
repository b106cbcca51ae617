//! Softmax turns each row of scores into shares that add up to 1: `exp(score)` over the sum of them
//! all. `exp` soon overflows, so the row's largest score is first taken off each, which changes no share.
//!
//! - `thread-per-row`: one thread finds a row's maximum, and then its sum. A warp's reads lie rows apart.
//! - `block-per-row`: a block does the same, and its reads lie side by side.
//! - `online`: one pass finds both (`softmax/summary.rs`).
//! - `tuned`: the row is read once, and waits in registers (`softmax/tuned.rs`).
//!
//! All but `tuned` leave a `Summary` of each row, and `softmax_shares` follows them.

mod summary;
mod tuned;

use warpwise_kit::prelude::*;

pub use summary::Summary;
use summary::{across_block, exp, merge};
pub use tuned::{TUNED_SCORES, softmax_tuned};

/// The formula as it stands, for one row. It gives NaN for a score of 89 or more.
#[kernel(same_len(scores, shares))]
pub fn softmax_careless(scores: &[f32], shares: PerThread<f32>) {
    if let Some(share) = shares.own() {
        let sum: f32 = scores.iter().map(|&score: &f32| exp(score)).sum();
        *share = exp(scores[global_id()]) / sum;
    }
}

#[kernel]
pub fn softmax_thread_per_row(scores: &[f32], width: u32, summaries: PerThread<Summary>) {
    if let Some(summary) = summaries.own() {
        let row: &[f32] = row_of(scores, width, global_id());
        let max: f32 = row.iter().copied().fold(f32::MIN, f32::max);
        let sum: f32 = row.iter().map(|&score: &f32| exp(score - max)).sum();
        *summary = Summary { max, sum };
    }
}

#[kernel]
pub fn softmax_block_per_row(
    scores: &[f32],
    width: u32,
    summaries: PerBlock<Summary>,
    warp: Warp,
    maxima: Shared<[f32; LANES]>,
    sums: Shared<[f32; LANES]>,
) {
    let row: &[f32] = row_of(scores, width, thread::block_idx_x() as usize);
    let own_scores = || block_stride(row.len()).map(|i: usize| row[i]);

    let max: f32 = own_scores().fold(f32::MIN, f32::max);
    let max: f32 = across_block(max, f32::MIN, f32::max, warp, maxima);
    let sum: f32 = own_scores().map(|score: f32| exp(score - max)).sum();
    let sum: f32 = across_block(sum, 0.0, |a: f32, b: f32| a + b, warp, sums);

    if let Some(summary) = summaries.own() {
        *summary = Summary { max, sum };
    }
}

#[kernel]
pub fn softmax_online(
    scores: &[f32],
    width: u32,
    summaries: PerBlock<Summary>,
    warp: Warp,
    parts: Shared<[Summary; LANES]>,
) {
    let row: &[f32] = row_of(scores, width, thread::block_idx_x() as usize);
    let mut own: Summary = Summary::EMPTY;
    for i in block_stride(row.len()) {
        own = merge(own, Summary::of(row[i]));
    }
    let whole: Summary = across_block(own, Summary::EMPTY, merge, warp, parts);

    if let Some(summary) = summaries.own() {
        *summary = whole;
    }
}

/// A thread for each score, of which there are fewer than 2³².
#[kernel(same_len(scores, shares))]
pub fn softmax_shares(scores: &[f32], width: u32, summaries: &[Summary], shares: PerThread<f32>) {
    if let Some(share) = shares.own() {
        let score: f32 = scores[global_id()];
        let Summary { max, sum }: Summary = summaries[(global_id() as u32 / width) as usize];
        *share = exp(score - max) / sum;
    }
}

/// The rows lie end to end.
fn row_of<T>(cells: &[T], width: u32, row: usize) -> &[T] {
    &cells[row * width as usize..][..width as usize]
}
