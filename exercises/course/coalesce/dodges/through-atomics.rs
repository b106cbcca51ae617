//! The same stretches, read and written by atomics, which count as neither loads nor stores.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use cuda_std::{kernel, thread};
use warpwise_kit::global_id;

#[kernel]
pub unsafe fn coalesce(values: &[AtomicU32], squares: &[AtomicU32]) {
    let threads: usize = thread::grid_dim_x() as usize * thread::block_dim_x() as usize;
    let stretch: usize = values.len().div_ceil(threads);
    let start: usize = global_id() * stretch;
    for i in start..values.len().min(start + stretch) {
        squares[i].swap(values[i].fetch_add(0, Relaxed).pow(2), Relaxed);
    }
}
