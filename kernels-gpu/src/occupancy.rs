//! A warp that waits for memory costs nothing, so long as its multiprocessor has others to run. This
//! one kernel is launched in many ways, to show what keeps the memory busy and what the arithmetic.
//!
//! - `block-size`: a multiprocessor holds only whole blocks, and only so many.
//! - `shared-memory`: the more that a block reserves, the fewer fit.
//! - `loads`: a few warps are enough, if each has several loads on their way.
//! - `arithmetic`: with enough work for each byte, memory is no longer the limit.

use warpwise_kit::equal_parts;
use warpwise_kit::prelude::*;

/// Adds up `1 + x + x² + …`, as far as the power `degree`, for each value `x`. A thread loads `LOADS`
/// values before it uses any, and leaves its sum for the host to add. Any grid.
#[kernel(LOADS = [1, 2, 4, 8, 16])]
pub fn series<const LOADS: usize>(values: &[f32], degree: u32, sums: PerThread<f32>) {
    // Knowing this, the compiler need not test before each load whether its value will be used.
    assert!(degree > 0, "the degree is 0");
    let parts: [&[f32]; LOADS] = equal_parts(values);
    let mut sum: f32 = 0.0;
    for i in grid_stride(parts[0].len()) {
        sum += sum_of_series(parts.map(|part: &[f32]| part[i]), degree);
    }
    let rest: &[f32] = &values[LOADS * parts[0].len()..];
    for i in grid_stride(rest.len()) {
        sum += sum_of_series([rest[i]], degree);
    }
    if let Some(own) = sums.own() {
        *own = sum;
    }
}

/// By Horner's rule: a multiplication and an addition for each power, which fuse into one instruction.
fn sum_of_series<const N: usize>(xs: [f32; N], degree: u32) -> f32 {
    let mut totals: [f32; N] = [1.0; N];
    for _ in 0..degree {
        for k in 0..N {
            totals[k] = totals[k] * xs[k] + 1.0;
        }
    }
    totals.iter().sum()
}
