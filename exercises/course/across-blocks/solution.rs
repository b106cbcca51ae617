//! A barrier holds only its own block. So each block adds up its own shares, and an atomic joins
//! the blocks' sums.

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

    if thread::thread_idx_x() == 0 {
        let mut sum = 0;
        for share in &shares[global_id()..][..thread::block_dim_x() as usize] {
            // SAFETY: this block's shares were written before its barrier.
            sum += unsafe { share.get() };
        }
        total.fetch_add(sum, Relaxed);
    }
}
