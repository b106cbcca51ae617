//! Mend: this should count the even values. `count` starts at 0.
//!
//! Adding one is a read and then a write. When two threads both read 7, both write 8. You may
//! change the type of `count`, so long as it stays a reference to 32 bits.

use cuda_std::kernel;
use warpwise_kit::{Slot, grid_stride};

#[kernel]
pub unsafe fn lost_updates(values: &[u32], count: &Slot<u32>) {
    for i in grid_stride(values.len()) {
        if values[i].is_multiple_of(2) {
            // SAFETY: no other thread touches `count` meanwhile.
            unsafe { count.set(count.get() + 1) };
        }
    }
}
