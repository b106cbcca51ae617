//! Mend: this is one step of a sorting network. It should put each pair of `keys` in order, with
//! the smaller key in the lower place.
//!
//! There is a thread for each key. Its partner's place differs from its own in one bit, which has
//! the value `distance`. So at a distance of 2, the pairs are 0 and 2, 1 and 3, 4 and 6, and so on.
//! A key whose partner would be past the end stays where it is.

use cuda_std::kernel;
use warpwise_kit::{Slot, global_id};

#[kernel]
pub unsafe fn compare_swap(keys: &[Slot<u32>], distance: usize) {
    let i: usize = global_id();
    let partner: usize = i ^ distance;
    if i < keys.len() && partner < keys.len() {
        let (low, high): (usize, usize) = (i.min(partner), i.max(partner));
        // SAFETY: each pair has one thread.
        unsafe {
            let (first, second): (u32, u32) = (keys[low].get(), keys[high].get());
            if first > second {
                keys[low].set(second);
                keys[high].set(first);
            }
        }
    }
}
