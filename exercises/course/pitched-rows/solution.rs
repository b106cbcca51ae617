//! A pitch counts bytes, and need not be a whole number of pixels.

use cuda_std::{kernel, thread};
use warpwise_kit::Slot;

/// Red, green and blue: 12 bytes.
type Pixel = [u32; 3];

#[kernel]
pub unsafe fn pitched_rows(picture: *const Pixel, pitch: usize, sums: &[Slot<u32>]) {
    let x = thread::thread_idx_x() as usize;
    let y = thread::block_idx_x() as usize;
    let width = thread::block_dim_x() as usize;

    // SAFETY: the picture has a row for each block.
    let row = unsafe { picture.byte_add(y * pitch) };
    // SAFETY: a row has a pixel for each thread.
    let [red, green, blue] = unsafe { *row.add(x) };
    // SAFETY: each sum has one thread.
    unsafe { sums[y * width + x].set(red + green + blue) };
}
