//! Finish: flip a picture from left to right, with one thread a pixel.
//!
//! Both pictures have `height` rows of `width` pixels, stored row after row. The grid and its
//! blocks are two-dimensional, and may reach past the picture's right and bottom edges.

use cuda_std::{kernel, thread};
use warpwise_kit::Slot;

#[kernel]
pub unsafe fn mirror(picture: &[u32], flipped: &[Slot<u32>], width: usize, height: usize) {
    let x = (thread::block_idx_x() * thread::block_dim_x() + thread::thread_idx_x()) as usize;
    // TODO: work out `y` likewise, and set this thread's pixel of `flipped`, if it has one.
}
