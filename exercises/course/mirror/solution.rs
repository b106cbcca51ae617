//! Two indices and two guards. Testing only the flat index would let a thread past the right edge
//! take a pixel of the next row.

use cuda_std::{kernel, thread};
use warpwise_kit::Slot;

#[kernel]
pub unsafe fn mirror(picture: &[u32], flipped: &[Slot<u32>], width: usize, height: usize) {
    let x = (thread::block_idx_x() * thread::block_dim_x() + thread::thread_idx_x()) as usize;
    let y = (thread::block_idx_y() * thread::block_dim_y() + thread::thread_idx_y()) as usize;
    if x < width && y < height {
        let pixel = picture[y * width + (width - 1 - x)];
        // SAFETY: each pixel has one thread.
        unsafe { flipped[y * width + x].set(pixel) };
    }
}
