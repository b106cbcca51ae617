//! Each pair needs one owner. Here it is the thread of the lower place.

use cuda_std::kernel;
use warpwise_kit::{Slot, global_id};

#[kernel]
pub unsafe fn compare_swap(keys: &[Slot<u32>], distance: usize) {
    let i: usize = global_id();
    let partner: usize = i ^ distance;
    if i < partner && partner < keys.len() {
        // SAFETY: each pair has one thread.
        unsafe {
            let (first, second): (u32, u32) = (keys[i].get(), keys[partner].get());
            if first > second {
                keys[i].set(second);
                keys[partner].set(first);
            }
        }
    }
}
