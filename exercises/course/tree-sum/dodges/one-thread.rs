//! One thread adds up all the values, while the others have nothing to do.

use cuda_std::{kernel, thread};
use warpwise_kit::Slot;

#[kernel]
pub unsafe fn tree_sum(values: &[u32], total: &Slot<u32>) {
    if thread::thread_idx_x() == 0 {
        // SAFETY: only thread 0 writes the result.
        unsafe { total.set(values.iter().sum()) };
    }
}
