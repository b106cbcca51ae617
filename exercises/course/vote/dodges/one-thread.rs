//! One thread counts all the values, so its atomic meets no other.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use cuda_std::kernel;
use warpwise_kit::global_id;

#[kernel]
pub unsafe fn vote(values: &[u32], count: &AtomicU32) {
    if global_id() == 0 {
        count.fetch_add(values.iter().map(|value: &u32| !value & 1).sum(), Relaxed);
    }
}
