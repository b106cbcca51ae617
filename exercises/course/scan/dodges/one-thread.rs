//! One thread works out all the totals. That is the fewest instructions, but in one long chain.

use cuda_std::{kernel, thread};
use warpwise_kit::Slot;

#[kernel]
pub unsafe fn scan(values: &[u32], totals: &[Slot<u32>]) {
    if thread::thread_idx_x() == 0 {
        let mut sum: u32 = 0;
        for (value, total) in values.iter().zip(totals) {
            sum += value;
            // SAFETY: only thread 0 writes.
            unsafe { total.set(sum) };
        }
    }
}
