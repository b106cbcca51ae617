//! Equal parts leave up to three values over, and a plain loop takes those.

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
    for i in grid_stride(values.len() % 4) {
        sum += values[4 * part + i];
    }
    total.fetch_add(sum, Relaxed);
}
