//! Speed up: this squares each value correctly, but reads far more memory than it uses.
//!
//! Each thread takes a stretch of neighbouring elements, as one would on a CPU. But a GPU serves
//! the 32 lanes of a warp together, in sectors of 32 bytes. What counts is whether the elements
//! that the lanes want at the same moment are neighbours.

use cuda_std::{kernel, thread};
use warpwise_kit::{Slot, global_id};

#[kernel]
pub unsafe fn coalesce(values: &[u32], squares: &[Slot<u32>]) {
    let threads = thread::grid_dim_x() as usize * thread::block_dim_x() as usize;
    let stretch = values.len().div_ceil(threads);
    let start = global_id() * stretch;

    for i in start..values.len().min(start + stretch) {
        // SAFETY: each element has one thread.
        unsafe { squares[i].set(values[i] * values[i]) };
    }
}
