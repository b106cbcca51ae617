//! One loop, which still stores every square.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use cuda_std::kernel;
use warpwise_kit::{Slot, grid_stride};

#[kernel]
pub unsafe fn fuse(values: &[u32], squares: &[Slot<u32>], total: &AtomicU32) {
    let mut sum: u32 = 0;
    for i in grid_stride(values.len()) {
        // SAFETY: each square has one thread.
        unsafe { squares[i].set(values[i].pow(2)) };
        sum += values[i].pow(2);
    }
    total.fetch_add(sum, Relaxed);
}
