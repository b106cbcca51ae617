//! Speed up: this adds the squares of `values` to `total` correctly, but moves three times the
//! memory that it needs to.
//!
//! It does what `thrust::transform` and then `thrust::reduce` would: one pass stores all the
//! squares, and another reads them back. `squares` is only for scratch: the judge does not look at
//! it. `total` starts at 0.

use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Relaxed;

use cuda_std::kernel;
use warpwise_kit::{Slot, grid_stride};

#[kernel]
pub unsafe fn fuse(values: &[u32], squares: &[Slot<u32>], total: &AtomicU32) {
    for i in grid_stride(values.len()) {
        // SAFETY: each square has one thread.
        unsafe { squares[i].set(values[i] * values[i]) };
    }

    let mut sum: u32 = 0;
    for i in grid_stride(values.len()) {
        // SAFETY: this thread wrote that square itself.
        sum += unsafe { squares[i].get() };
    }
    total.fetch_add(sum, Relaxed);
}
