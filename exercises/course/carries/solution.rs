//! The rounds must go on until the top bit has looked all the way down to bit 0.

use cuda_std::{kernel, thread};
use warpwise_kit::Slot;

const UNDECIDED: u32 = 2;

#[kernel]
pub unsafe fn carries(carries: &[Slot<u32>]) {
    let me: usize = thread::thread_idx_x() as usize;
    let threads: usize = thread::block_dim_x() as usize;

    // SAFETY: nobody writes before the first barrier.
    let mut carry: u32 = unsafe { carries[me].get() };
    let mut distance: usize = 1;
    while distance < threads {
        if carry == UNDECIDED {
            // SAFETY: nobody writes until the next barrier.
            carry = unsafe { carries[me - distance].get() };
        }
        thread::sync_threads();
        // SAFETY: each thread writes its own carry, and this round's reads are over.
        unsafe { carries[me].set(carry) };
        thread::sync_threads();
        distance *= 2;
    }
}
