//! The other blocks leave at once. That saves instructions, but block 0 takes as long as before.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use cuda_std::{kernel, thread};
use warpwise_kit::block_stride;

#[kernel]
pub unsafe fn darts(side: usize, hits: &AtomicU32) {
    if thread::block_idx_x() == 0 {
        let is_hit = |dart: &usize| (dart % side).pow(2) + (dart / side).pow(2) < side * side;
        hits.fetch_add(
            block_stride(side * side).filter(is_hit).count() as u32,
            Relaxed,
        );
    }
}
