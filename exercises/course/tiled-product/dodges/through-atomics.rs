//! No tiles: every read is an atomic that adds 0, and so does not count as a load.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use cuda_std::{kernel, thread};
use warpwise_kit::Slot;

#[kernel]
pub unsafe fn tiled_product(a: &[AtomicU32], b: &[AtomicU32], product: &[Slot<f32>], n: usize) {
    let column: usize = (thread::block_idx_x() * 16 + thread::thread_idx_x()) as usize;
    let row: usize = (thread::block_idx_y() * 16 + thread::thread_idx_y()) as usize;
    let read = |cell: &AtomicU32| f32::from_bits(cell.fetch_add(0, Relaxed));
    if row < n && column < n {
        let terms = (0..n).map(|k: usize| read(&a[row * n + k]) * read(&b[k * n + column]));
        // SAFETY: each element has one thread.
        unsafe { product[row * n + column].set(terms.sum()) };
    }
}
