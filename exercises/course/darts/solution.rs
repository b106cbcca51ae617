//! More blocks help only if the kernel shares its work among them.

use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Relaxed;

use cuda_std::kernel;
use warpwise_kit::grid_stride;

#[kernel]
pub unsafe fn darts(side: usize, hits: &AtomicU32) {
    let mut own_hits: u32 = 0;
    for dart in grid_stride(side * side) {
        let (x, y): (usize, usize) = (dart % side, dart / side);
        own_hits += u32::from(x * x + y * y < side * side);
    }
    hits.fetch_add(own_hits, Relaxed);
}
