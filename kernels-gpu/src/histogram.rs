//! A histogram of bytes: many threads add to the same few counters.
//!
//! - `racy`: a plain increment. Broken on purpose.
//! - `global`: an atomic increment. Right, but the whole grid queues for 256 counters.
//! - `shared`: each block counts in shared memory, and adds its totals once.
//! - `tuned`: wide loads, and one set of counters a lane (`histogram/tuned.rs`).
//!
//! All of them add to `bins`, so the host clears it first.

mod tuned;

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use warpwise_kit::Slot;
use warpwise_kit::prelude::*;

pub use tuned::histogram_tuned;

/// One bin for each value of a byte. No `u8` can index past it, so Rust checks no bounds.
pub const BINS: usize = 256;

/// Two threads can both read 7 and both write 8. One count is then lost.
///
/// # Safety
/// There is none, and that is the lesson. Safe Rust cannot write this kernel.
#[kernel]
pub unsafe fn histogram_racy(bytes: &[u8], bins: &[Slot<u32>; BINS]) {
    for i in grid_stride(bytes.len()) {
        let bin = &bins[usize::from(bytes[i])];
        // SAFETY: none. Other threads write this bin too.
        unsafe { bin.set(bin.get() + 1) };
    }
}

/// An atomic reads, adds and writes as one step, so all threads may share it.
#[kernel]
pub fn histogram_global(bytes: &[u8], bins: &[AtomicU32; BINS]) {
    for i in grid_stride(bytes.len()) {
        bins[usize::from(bytes[i])].fetch_add(1, Relaxed);
    }
}

/// Only the threads of one block compete for a counter, in memory that is far closer.
#[kernel]
pub fn histogram_shared(bytes: &[u8], bins: &[AtomicU32; BINS], counts: Shared<[u32; BINS]>) {
    let mut counts: Filled<u32> = counts.fill(BINS, |_| 0);

    let counters: &[AtomicU32] = sync(counts.atomics());
    for i in grid_stride(bytes.len()) {
        counters[usize::from(bytes[i])].fetch_add(1, Relaxed);
    }

    let counts: &[u32] = sync(counts);
    // A loop, because a block may have fewer threads than there are bins.
    for bin in block_stride(BINS) {
        bins[bin].fetch_add(counts[bin], Relaxed);
    }
}
