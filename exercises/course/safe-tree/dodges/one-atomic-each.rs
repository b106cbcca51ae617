//! Every thread offers its value with an atomic, so that they all queue for one address.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use warpwise_kit::prelude::*;

#[kernel]
pub fn safe_tree(values: &[u32], largest: &[AtomicU32]) {
    let own: &AtomicU32 = &largest[thread::block_idx_x() as usize];
    own.store(0, Relaxed);
    thread::sync_threads();
    own.fetch_max(values.get(global_id()).copied().unwrap_or(0), Relaxed);
}
