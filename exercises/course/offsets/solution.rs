//! A block adds the total of all the blocks before it, which leaves out its own.

use cuda_std::{kernel, thread};
use warpwise_kit::{Slot, global_id};

#[kernel]
pub unsafe fn offsets(totals: &[Slot<u32>], block_totals: &[u32]) {
    let i: usize = global_id();
    let block: usize = thread::block_idx_x() as usize;
    if block > 0 && i < totals.len() {
        // SAFETY: each total has one thread.
        unsafe { totals[i].set(totals[i].get() + block_totals[block - 1]) };
    }
}
