//! A kernel of your own. `launch.txt` says how it is launched.
//!
//! You can use `core`, `alloc`, `cuda_std`, `glam`, `bytemuck` and `warpwise_kit`.

use warpwise_kit::prelude::*;

/// Multiplies each element of `input` by `factor`, with one thread an element.
#[kernel]
pub fn scale(input: &[f32], output: PerThread<f32>, factor: f32) {
    // The grid is whole blocks, so its last threads may own nothing.
    if let Some(mine) = output.own() {
        *mine = factor * input[global_id()];
    }
}
