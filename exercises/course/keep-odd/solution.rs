//! An atomic returns the old value, and no two threads get the same one.

use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Relaxed;

use cuda_std::kernel;
use warpwise_kit::{Slot, grid_stride};

#[kernel]
pub unsafe fn keep_odd(values: &[u32], kept: &[Slot<u32>], count: &AtomicU32) {
    for i in grid_stride(values.len()) {
        if values[i] % 2 == 1 {
            let place: u32 = count.fetch_add(1, Relaxed);
            // SAFETY: no two threads get the same place.
            unsafe { kept[place as usize].set(values[i]) };
        }
    }
}
