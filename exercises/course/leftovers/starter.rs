//! Mend: this should add all `values` to `total`, which starts at 0.
//!
//! A few warps can keep the memory busy, if each has several loads on their way at once. So this
//! cuts `values` into four equal parts, and a thread loads one value from each before it adds any.
//! Keep that. It works for 8 values, and for 1,000.

use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Relaxed;

use cuda_std::kernel;
use warpwise_kit::grid_stride;

#[kernel]
pub unsafe fn leftovers(values: &[u32], total: &AtomicU32) {
    let part: usize = values.len() / 4;

    let mut sum: u32 = 0;
    for i in grid_stride(part) {
        let first: u32 = values[i];
        let second: u32 = values[part + i];
        let third: u32 = values[2 * part + i];
        let fourth: u32 = values[3 * part + i];
        sum += first + second + third + fourth;
    }
    total.fetch_add(sum, Relaxed);
}
