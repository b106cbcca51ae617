//! Each square is added while it is still in a register, as by `thrust::transform_reduce`.

use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Relaxed;

use cuda_std::kernel;
use warpwise_kit::{Slot, grid_stride};

#[kernel]
pub unsafe fn fuse(values: &[u32], _squares: &[Slot<u32>], total: &AtomicU32) {
    let mut sum: u32 = 0;
    for i in grid_stride(values.len()) {
        sum += values[i] * values[i];
    }
    total.fetch_add(sum, Relaxed);
}
