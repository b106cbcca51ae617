//! A sum as a tree: each round halves the values that are left. The rungs differ in who adds what.
//!
//! - `interleaved`: every second thread adds, then every fourth. Most lanes of every warp idle.
//! - `strided`: the same additions, by the first threads. Their cells collide in the same banks.
//! - `sequential`: the first half adds the second half. No idle lanes, no collisions.
//! - `multi-block`: each thread first adds many values alone, which needs no barrier.
//! - `shuffle`: the tree passes values between registers (`sums.rs`).
//! - `tuned`: wide loads, and the last block finishes the sum (`reduce/tuned.rs`).
//!
//! All but `tuned` leave one sum a block in `partials`, for the host to add. The first three need
//! a thread for each value.

mod tuned;

use warpwise_kit::prelude::*;

use crate::sums::block_sum;
pub use tuned::{TUNED_LOADS, reduce_tuned};

#[kernel]
pub fn reduce_interleaved(values: &[f32], partials: PerBlock<f32>, sums: Shared<[f32; MAX_BLOCK]>) {
    let mut sums: Filled<f32> = sums.fill_own(own_value(values));
    for distance in doublings(threads()) {
        // These start at cell `me()`, and go to the threads for which `me() % (2 * distance)` is 0.
        if let Some(cells) = sync(sums.interleaved(2 * distance))
            && distance < cells.len()
        {
            cells[0] += cells[distance];
        }
    }
    publish(sync(sums), partials);
}

#[kernel]
pub fn reduce_strided(values: &[f32], partials: PerBlock<f32>, sums: Shared<[f32; MAX_BLOCK]>) {
    let mut sums: Filled<f32> = sums.fill_own(own_value(values));
    for distance in doublings(threads()) {
        // These start at cell `me() * 2 * distance`, so they go to the first threads.
        if let Some(cells) = sync(sums.chunks(2 * distance))
            && distance < cells.len()
        {
            cells[0] += cells[distance];
        }
    }
    publish(sync(sums), partials);
}

#[kernel]
pub fn reduce_sequential(values: &[f32], partials: PerBlock<f32>, sums: Shared<[f32; MAX_BLOCK]>) {
    add_halves(sums.fill_own(own_value(values)), partials);
}

/// Any grid.
#[kernel]
pub fn reduce_multi_block(values: &[f32], partials: PerBlock<f32>, sums: Shared<[f32; MAX_BLOCK]>) {
    add_halves(sums.fill_own(own_sum(values)), partials);
}

/// Any grid of whole warps.
#[kernel]
pub fn reduce_shuffle(
    values: &[f32],
    partials: PerBlock<f32>,
    warp: Warp,
    warp_sums: Shared<[f32; LANES]>,
) {
    let sum: f32 = block_sum(own_sum(values), warp, warp_sums);
    publish(&[sum], partials);
}

/// The sequential tree.
fn add_halves(mut sums: Filled<f32>, partials: PerBlock<f32>) {
    for half in halvings(thread::block_dim_x().next_power_of_two() as usize) {
        if let (Some(mine), upper) = sync(sums.split(half))
            && let Some(other) = upper.get(me() + half)
        {
            *mine += other;
        }
    }
    publish(sync(sums), partials);
}

/// A thread past the end still needs a value for its cell.
fn own_value(values: &[f32]) -> f32 {
    values.get(global_id()).copied().unwrap_or(0.0)
}

fn own_sum(values: &[f32]) -> f32 {
    grid_stride(values.len()).map(|i| values[i]).sum()
}

fn publish(sums: &[f32], partials: PerBlock<f32>) {
    if let Some(partial) = partials.own() {
        *partial = sums[0];
    }
}
