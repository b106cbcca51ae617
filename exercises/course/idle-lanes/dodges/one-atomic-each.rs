//! Every thread adds its value with an atomic, so that they all queue for one address.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use cuda_std::{kernel, thread};

#[kernel]
pub unsafe fn idle_lanes(values: &[u32], total: &AtomicU32) {
    total.store(0, Relaxed);
    thread::sync_threads();
    total.fetch_add(values[thread::thread_idx_x() as usize], Relaxed);
}
