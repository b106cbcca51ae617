//! The two numbers that a softmax needs of a row, and how threads put theirs together.

use core::f32::consts::LOG2_E;

use bytemuck::{Pod, Zeroable};
use warpwise_kit::prelude::*;
use warpwise_kit::rough;

/// The largest of some scores, and the sum of `exp(score - max)` over them.
#[derive(Clone, Copy, Debug, Pod, Zeroable, DeviceCopy)]
#[repr(C, align(8))]
pub struct Summary {
    pub max: f32,
    pub sum: f32,
}

impl Summary {
    /// Its `max` is finite, because infinity less infinity is NaN.
    pub const EMPTY: Self = Self {
        max: f32::MIN,
        sum: 0.0,
    };

    pub fn of(score: f32) -> Self {
        Self {
            max: score,
            sum: 1.0,
        }
    }
}

/// The sum that had the lower maximum is scaled down, as if it had known of the higher.
pub fn merge(a: Summary, b: Summary) -> Summary {
    let max: f32 = a.max.max(b.max);
    let sum: f32 = a.sum * exp(a.max - max) + b.sum * exp(b.max - max);
    Summary { max, sum }
}

/// The GPU has an instruction for powers of 2. `x.exp()` is exact to the last bit or so, but is
/// worked out in many steps.
pub fn exp(x: f32) -> f32 {
    rough::exp2(x * LOG2_E)
}

/// Gives every thread all the block's values, combined. Combining with `nothing` changes no value.
pub fn across_block<T: Pod>(
    value: T,
    nothing: T,
    combine: impl Fn(T, T) -> T,
    warp: Warp,
    parts: Shared<[T; LANES]>,
) -> T {
    // Partners swap their values, so that all lanes end with the answer.
    let across_warp = |mut value: T| {
        for distance in halvings(LANES) {
            value = combine(value, warp.shuffle_xor(value, distance));
        }
        value
    };
    let parts: &[T] = sync(parts.fill_by_warp(warp, across_warp(value)));
    across_warp(parts.get(warp.lane()).copied().unwrap_or(nothing))
}
