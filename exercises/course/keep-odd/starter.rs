//! Mend: this should pack the odd `values` into `kept`, in any order, and count them.
//!
//! `count` starts at 0, and is always the next free place. It is updated with an atomic, and it
//! ends up right. Yet some values get lost. `kept` has just enough room.

use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Relaxed;

use cuda_std::kernel;
use warpwise_kit::{Slot, grid_stride};

#[kernel]
pub unsafe fn keep_odd(values: &[u32], kept: &[Slot<u32>], count: &AtomicU32) {
    for i in grid_stride(values.len()) {
        if values[i] % 2 == 1 {
            let place: u32 = count.load(Relaxed);
            count.fetch_add(1, Relaxed);
            // SAFETY: no two threads get the same place.
            unsafe { kept[place as usize].set(values[i]) };
        }
    }
}
