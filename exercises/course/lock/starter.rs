//! Mend: this should find the highest of `scores` and its place. No two scores are equal.
//!
//! A plain atomic cannot update two cells at once, so the threads take turns under a lock. `best`
//! holds a score and a place, and starts at zero. So does `taken`, and it should end there too.

use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::{Acquire, Release};

use cuda_std::kernel;
use warpwise_kit::{Slot, global_id};

#[kernel]
pub unsafe fn lock(scores: &[u32], best: &[Slot<u32>; 2], taken: &AtomicU32) {
    let [best_score, best_place] = best;
    let Some(&score) = scores.get(global_id()) else {
        return;
    };

    // Acquire sees all that the last holder wrote before its Release.
    while taken.swap(1, Acquire) == 1 {}
    // SAFETY: only the thread that holds the lock touches `best`.
    unsafe {
        if score < best_score.get() {
            return;
        }
        best_score.set(score);
        best_place.set(global_id() as u32);
    }
    taken.store(0, Release);
}
