//! A lane's place is the count from the earlier rounds, plus the votes of the lanes below it.

use cuda_std::{kernel, thread};
use warpwise_kit::Slot;
use warpwise_kit::warp::{LANES, ballot};

#[kernel]
pub unsafe fn in_order(values: &[u32], kept: &[Slot<u32>]) {
    let lane: usize = thread::thread_idx_x() as usize;

    let mut taken: u32 = 0;
    for chunk in values.chunks(LANES) {
        let value: u32 = chunk.get(lane).copied().unwrap_or(0);
        let is_odd: bool = value % 2 == 1;
        // SAFETY: all 32 lanes are here, even those with no value.
        let votes: u32 = unsafe { ballot(is_odd) };
        if is_odd {
            let lanes_below: u32 = (1 << lane) - 1;
            let place: u32 = taken + (votes & lanes_below).count_ones();
            // SAFETY: no two kept values have as many before them.
            unsafe { kept[place as usize].set(value) };
        }
        taken += votes.count_ones();
    }
}
