//! Finish: set every `y[i]` to `a * x[i] + y[i]`, however few threads the grid has.
//!
//! A million elements do not need a million threads. With fewer, each takes several elements, and
//! between them they must take each exactly once.

use cuda_std::{kernel, thread};
use warpwise_kit::{Slot, global_id};

#[kernel]
pub unsafe fn any_grid(x: &[f32], y: &[Slot<f32>], a: f32) {
    // TODO: take more than one element. `thread::grid_dim_x()` is the number of blocks.
    let i = global_id();
    if i < x.len() {
        // SAFETY: each element has one thread.
        unsafe { y[i].set(a * x[i] + y[i].get()) };
    }
}
