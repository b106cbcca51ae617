//! One lane of each warp reads all 32 values, while the others have nothing to do.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use cuda_std::kernel;
use warpwise_kit::global_id;

#[kernel]
pub unsafe fn vote(values: &[u32], count: &AtomicU32) {
    if global_id().is_multiple_of(32) {
        let own = values.iter().skip(global_id()).take(32);
        count.fetch_add(own.map(|value: &u32| !value & 1).sum(), Relaxed);
    }
}
