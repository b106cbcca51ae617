//! π is the area under 4 / (1 + x²) from 0 to 1. Each thread adds up some thin strips of it, and
//! each block adds up its threads. There is no input to read, only arithmetic, here in `f64`.
//!
//! - `one-block`: one block does it all, so one multiprocessor works and the others idle.
//! - `multi-block`: every multiprocessor works, and the host adds the blocks' sums.

use warpwise_kit::prelude::*;

#[kernel(one_block)]
pub fn pi_one_block(steps: usize, partials: PerBlock<f64>, sums: Shared<[f64; MAX_BLOCK]>) {
    add_up(sums.fill_own(area(block_stride(steps), steps)), partials);
}

#[kernel]
pub fn pi_multi_block(steps: usize, partials: PerBlock<f64>, sums: Shared<[f64; MAX_BLOCK]>) {
    add_up(sums.fill_own(area(grid_stride(steps), steps)), partials);
}

/// The area of these strips, each as high as the curve is at its middle.
fn area(strips: impl Iterator<Item = usize>, steps: usize) -> f64 {
    let width = 1.0 / steps as f64;
    let middles = strips.map(|strip| (strip as f64 + 0.5) * width);
    middles.map(|x| 4.0 / (1.0 + x * x)).sum::<f64>() * width
}

/// Writes the sum of the block's cells to its place in `partials`.
fn add_up(mut sums: Filled<f64>, partials: PerBlock<f64>) {
    for half in halvings(threads().next_power_of_two()) {
        if let (Some(mine), upper) = sync(sums.split(half))
            && let Some(other) = upper.get(me() + half)
        {
            *mine += other;
        }
    }
    let sums: &[f64] = sync(sums);
    if let Some(partial) = partials.own() {
        *partial = sums[0];
    }
}
