//! Mend: this should leave the sum of all `values` in `total`, which starts at 0.
//!
//! Each thread leaves its share in `shares`, and the first thread of all adds them up. That works
//! in a grid of one block. `shares` is only for scratch: the judge does not look at it.

use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Relaxed;

use cuda_std::{kernel, thread};
use warpwise_kit::{Slot, global_id, grid_stride};

#[kernel]
pub unsafe fn across_blocks(values: &[u32], shares: &[Slot<u32>], total: &AtomicU32) {
    let share = grid_stride(values.len()).map(|i| values[i]).sum();
    // SAFETY: each thread writes its own share.
    unsafe { shares[global_id()].set(share) };
    thread::sync_threads();

    if global_id() == 0 {
        let mut sum = 0;
        for share in shares {
            // SAFETY: every share was written before the barrier.
            sum += unsafe { share.get() };
        }
        total.store(sum, Relaxed);
    }
}
