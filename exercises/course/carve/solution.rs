//! A float's address must be a multiple of 4. With the widest type first, no padding is needed.

use cuda_std::{kernel, thread};
use warpwise_kit::{Slot, dynamic_shared};

#[kernel]
pub unsafe fn carve(classes: &[u8], weights: &[f32], totals: &[Slot<f32>]) {
    let me = thread::thread_idx_x() as usize;
    let threads = thread::block_dim_x() as usize;

    // SAFETY: the arrays fit, do not overlap, and are aligned. The first argument counts bytes.
    let (all_classes, all_weights) = unsafe {
        let floats = dynamic_shared::<Slot<f32>>(0, threads);
        let bytes = dynamic_shared::<Slot<u8>>(threads * size_of::<f32>(), threads);
        (bytes, floats)
    };
    // SAFETY: each thread writes its own cells.
    unsafe {
        all_classes[me].set(classes[me]);
        all_weights[me].set(weights[me]);
    }
    thread::sync_threads();

    // SAFETY: nobody writes the arrays after the barrier, and each total has one thread.
    unsafe {
        let alike = (0..threads).filter(|&i| all_classes[i].get() == classes[me]);
        totals[me].set(alike.map(|i| all_weights[i].get()).sum());
    }
}
