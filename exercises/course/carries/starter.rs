//! Mend: one block should work out the carry into each bit of a sum, with one thread a bit.
//!
//! Each of `carries` starts as 0, as 1, or as `UNDECIDED`, which means "the same as the one below".
//! The first is always decided. So 1, 2, 2, 0, 2 should become 1, 1, 1, 0, 0. In each round, an
//! undecided thread asks twice as far down as before. This gets nearly all sums right.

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
    while distance <= threads / 2 {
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
