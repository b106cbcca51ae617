//! Adding up one value from each thread: across a warp, and then a block.

use warpwise_kit::prelude::*;

/// Gives lane 0 the sum of the warp's values. Shuffles go from register to register, so this
/// needs neither shared memory nor a barrier.
fn warp_sum(mut sum: f32, warp: Warp) -> f32 {
    for distance in halvings(LANES) {
        sum += warp.shuffle_down(sum, distance);
    }
    sum
}

/// Gives thread 0 the sum of the block's values: each warp adds its own, then the first warp adds
/// those sums.
pub fn block_sum(value: f32, warp: Warp, warp_sums: Shared<[f32; LANES]>) -> f32 {
    let warp_sums: Filled<f32> = warp_sums.fill_by_warp(warp, warp_sum(value, warp));
    let warp_sums: &[f32] = sync(warp_sums);

    if warp.index() > 0 {
        return 0.0;
    }
    warp_sum(warp_sums.get(me()).copied().unwrap_or(0.0), warp)
}
