//! One lane goes through all the values.

use cuda_std::{kernel, thread};
use warpwise_kit::Slot;

#[kernel]
pub unsafe fn in_order(values: &[u32], kept: &[Slot<u32>]) {
    if thread::thread_idx_x() == 0 {
        for (&value, place) in values
            .iter()
            .filter(|&value: &&u32| value % 2 == 1)
            .zip(kept)
        {
            // SAFETY: only lane 0 writes.
            unsafe { place.set(value) };
        }
    }
}
