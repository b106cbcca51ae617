//! One thread adds up all the values, so that only one branch diverges.

use cuda_std::{kernel, thread};
use warpwise_kit::Slot;

#[kernel]
pub unsafe fn idle_lanes(values: &[u32], total: &Slot<u32>) {
    if thread::thread_idx_x() == 0 {
        // SAFETY: only thread 0 writes the result.
        unsafe { total.set(values.iter().sum()) };
    }
}
