//! The dot product: threads multiply on their own, then must cooperate to add.
//!
//! - `one-block`: one product a thread, in shared memory. Thread 0 adds them all.
//! - `shared`: many blocks, each adding its threads' sums as a tree. The host adds the blocks' sums.
//! - `shuffle`: the same tree, passed through registers (`sums.rs`).
//! - `tuned`: wide loads, and an atomic finishes the sum (`dot/tuned.rs`).

mod tuned;

use warpwise_kit::prelude::*;

use crate::sums::block_sum;
pub use tuned::{TUNED_LOADS, dot_tuned};

/// At most `MAX_BLOCK` products.
#[kernel(one_block, same_len(a, b))]
pub fn dot_one_block(
    a: &[f32],
    b: &[f32],
    total: PerBlock<f32>,
    products: Shared<[f32; MAX_BLOCK]>,
) {
    let products: Filled<f32> = products.fill(a.len(), |i| a[i] * b[i]);
    // The barrier. Without it, thread 0 could read a cell before its owner has written it.
    let products: &[f32] = sync(products);

    if let Some(total) = total.own() {
        *total = products.iter().sum();
    }
}

/// Each block leaves the sum of its share of the products in `partials`.
#[kernel(same_len(a, b))]
pub fn dot_shared(a: &[f32], b: &[f32], partials: PerBlock<f32>, sums: Shared<[f32; MAX_BLOCK]>) {
    let share: f32 = grid_stride(a.len()).map(|i| a[i] * b[i]).sum();
    let mut sums: Filled<f32> = sums.fill_own(share);

    // Halving 48 would reach 3 and drop the odd one out, so start from a power of two.
    for half in halvings(threads().next_power_of_two()) {
        // After this barrier, threads below `half` may write their own cell. All may read the rest.
        if let (Some(mine), upper) = sync(sums.split(half))
            && let Some(other) = upper.get(me() + half)
        {
            *mine += other;
        }
    }
    let sums: &[f32] = sync(sums);
    if let Some(partial) = partials.own() {
        *partial = sums[0];
    }
}

/// As `dot_shared`, with one barrier instead of one a round.
#[kernel(same_len(a, b))]
pub fn dot_shuffle(
    a: &[f32],
    b: &[f32],
    partials: PerBlock<f32>,
    warp: Warp,
    warp_sums: Shared<[f32; LANES]>,
) {
    let share: f32 = grid_stride(a.len()).map(|i| a[i] * b[i]).sum();
    let sum: f32 = block_sum(share, warp, warp_sums);
    if let Some(partial) = partials.own() {
        *partial = sum;
    }
}
