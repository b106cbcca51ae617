//! Mend: this is the last of the three launches that scan a long array. It should make each of
//! `totals` the running total of the whole array.
//!
//! The first launch scanned each block's stretch alone. In blocks of 2, from 3, 1, 4, 1, 5 it made
//! the `totals` 3, 4, 4, 5, 5. The second scanned the blocks' sums 4, 5, 5, and so made the
//! `block_totals` 4, 9, 14. This one should end with 3, 4, 8, 9, 14.

use cuda_std::{kernel, thread};
use warpwise_kit::{Slot, global_id};

#[kernel]
pub unsafe fn offsets(totals: &[Slot<u32>], block_totals: &[u32]) {
    let i: usize = global_id();
    let block: usize = thread::block_idx_x() as usize;
    if i < totals.len() {
        // SAFETY: each total has one thread.
        unsafe { totals[i].set(totals[i].get() + block_totals[block]) };
    }
}
