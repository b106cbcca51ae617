//! A grid-stride loop: the whole grid steps through the elements together. Later exercises get it
//! from `warpwise_kit::grid_stride`.

use cuda_std::{kernel, thread};
use warpwise_kit::{Slot, global_id};

#[kernel]
pub unsafe fn any_grid(x: &[f32], y: &[Slot<f32>], a: f32) {
    let threads = thread::grid_dim_x() as usize * thread::block_dim_x() as usize;
    for i in (global_id()..x.len()).step_by(threads) {
        // SAFETY: each element has one thread.
        unsafe { y[i].set(a * x[i] + y[i].get()) };
    }
}
