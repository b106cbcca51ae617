//! The lanes vote, and one of them adds the whole warp's count.

use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Relaxed;

use cuda_std::kernel;
use warpwise_kit::global_id;
use warpwise_kit::warp::{LANES, ballot};

#[kernel]
pub unsafe fn vote(values: &[u32], count: &AtomicU32) {
    let i = global_id();
    let is_even = i < values.len() && values[i].is_multiple_of(2);
    // SAFETY: all 32 lanes are here, even those with no value.
    let votes = unsafe { ballot(is_even) };
    if i.is_multiple_of(LANES) {
        count.fetch_add(votes.count_ones(), Relaxed);
    }
}
