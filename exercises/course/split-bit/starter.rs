//! Mend: this is one pass of a sort. It should put the `keys` whose `bit` is 0 before those whose
//! `bit` is 1, and keep the order within each kind. By bit 0, from 5, 2, 7, 4 it makes 2, 4, 5, 7.
//!
//! A scan has been done already: `ones[i]` is how many of `keys[0]` up to `keys[i]` have the bit
//! set. If a pass does not keep the order, it undoes the work of all the passes before it.

use cuda_std::kernel;
use warpwise_kit::{Slot, global_id};

#[kernel]
pub unsafe fn split_bit(keys: &[u32], ones: &[u32], sorted: &[Slot<u32>], bit: u32) {
    let (i, len): (usize, usize) = (global_id(), keys.len());
    if i < len {
        let ones_so_far: usize = ones[i] as usize;
        let place: usize = match (keys[i] >> bit) & 1 {
            0 => i - ones_so_far,
            _ => len - ones_so_far,
        };
        // SAFETY: no two keys get the same place.
        unsafe { sorted[place].set(keys[i]) };
    }
}
