//! One thread lets the carry ripple through every bit.

use cuda_std::{kernel, thread};
use warpwise_kit::Slot;

#[kernel]
pub unsafe fn carries(carries: &[Slot<u32>]) {
    if thread::thread_idx_x() == 0 {
        for pair in carries.windows(2) {
            // SAFETY: only thread 0 is here.
            unsafe {
                if pair[1].get() == 2 {
                    pair[1].set(pair[0].get());
                }
            }
        }
    }
}
