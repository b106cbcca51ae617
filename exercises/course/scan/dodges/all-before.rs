//! Each thread adds up all the values before its own.

use cuda_std::{kernel, thread};
use warpwise_kit::Slot;

#[kernel]
pub unsafe fn scan(values: &[u32], totals: &[Slot<u32>]) {
    let me: usize = thread::thread_idx_x() as usize;
    // SAFETY: each total has one thread.
    unsafe { totals[me].set(values[..me + 1].iter().sum()) };
}
