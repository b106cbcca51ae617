//! An atomic reads, adds and writes in one step. It needs no `unsafe`, since it cannot race.

use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Relaxed;

use cuda_std::kernel;
use warpwise_kit::grid_stride;

#[kernel]
pub unsafe fn lost_updates(values: &[u32], count: &AtomicU32) {
    for i in grid_stride(values.len()) {
        if values[i].is_multiple_of(2) {
            count.fetch_add(1, Relaxed);
        }
    }
}
