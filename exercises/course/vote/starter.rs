//! Speed up: this counts the even values correctly, but its atomics queue for one address.
//!
//! The lanes of a warp can agree on their count first, without touching memory. Blocks are whole
//! warps, and the grid has a thread for each value, with some to spare. `count` starts at 0.

use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Relaxed;

use cuda_std::kernel;
use warpwise_kit::global_id;

#[kernel]
pub unsafe fn vote(values: &[u32], count: &AtomicU32) {
    let i = global_id();
    let is_even = i < values.len() && values[i].is_multiple_of(2);
    if is_even {
        count.fetch_add(1, Relaxed);
    }
}
