//! Each thread reads its five values from global memory.

use cuda_std::kernel;
use warpwise_kit::{Slot, global_id};

#[kernel]
pub unsafe fn halo(values: &[u32], sums: &[Slot<u32>]) {
    let i: usize = global_id();
    if i < sums.len() {
        let window: &[u32] = &values[i.saturating_sub(2)..values.len().min(i + 3)];
        // SAFETY: each sum has one thread.
        unsafe { sums[i].set(window.iter().sum()) };
    }
}
