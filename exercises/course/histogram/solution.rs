//! Shared bins must be cleared first, and a loop lets a block of any size reach all of them.

use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Relaxed;

use cuda_std::{kernel, thread};
use warpwise_kit::{block_stride, grid_stride, shared};

const BINS: usize = 256;

#[kernel]
pub unsafe fn histogram(bytes: &[u8], bins: &[AtomicU32; BINS]) {
    let counts = shared!(AtomicU32; BINS);
    for bin in block_stride(BINS) {
        counts[bin].store(0, Relaxed);
    }
    thread::sync_threads();

    for i in grid_stride(bytes.len()) {
        counts[usize::from(bytes[i])].fetch_add(1, Relaxed);
    }
    thread::sync_threads();

    for bin in block_stride(BINS) {
        bins[bin].fetch_add(counts[bin].load(Relaxed), Relaxed);
    }
}
