//! Mend: this should add to each of `bins` the number of `bytes` that have its value.
//!
//! Each block counts in shared memory, where atomics are cheap, and then adds its counts to the
//! grid's. There are two mistakes, and the second shows only when a block has not 256 threads.

use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Relaxed;

use cuda_std::{kernel, thread};
use warpwise_kit::{grid_stride, shared};

const BINS: usize = 256;

#[kernel]
pub unsafe fn histogram(bytes: &[u8], bins: &[AtomicU32; BINS]) {
    let counts = shared!(AtomicU32; BINS);

    for i in grid_stride(bytes.len()) {
        counts[usize::from(bytes[i])].fetch_add(1, Relaxed);
    }
    thread::sync_threads();

    let bin = thread::thread_idx_x() as usize;
    bins[bin].fetch_add(counts[bin].load(Relaxed), Relaxed);
}
