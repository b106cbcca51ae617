//! The ones start where the zeros end, and go forwards from there, so that they keep their order.

use cuda_std::kernel;
use warpwise_kit::{Slot, global_id};

#[kernel]
pub unsafe fn split_bit(keys: &[u32], ones: &[u32], sorted: &[Slot<u32>], bit: u32) {
    let (i, len): (usize, usize) = (global_id(), keys.len());
    if i < len {
        let ones_so_far: usize = ones[i] as usize;
        let all_zeros: usize = len - ones[len - 1] as usize;
        let place: usize = match (keys[i] >> bit) & 1 {
            0 => i - ones_so_far,
            _ => all_zeros + ones_so_far - 1,
        };
        // SAFETY: no two keys get the same place.
        unsafe { sorted[place].set(keys[i]) };
    }
}
