//! A sum does little but read, so each thread has four loads of 16 bytes on their way at once. It
//! finishes on the device, in the same launch, and adds in the same order every time.

use core::sync::atomic::{AtomicU32, Ordering};

use warpwise_kit::prelude::*;
use warpwise_kit::{Slot, equal_parts};

use crate::quads::quads;
use crate::sums::block_sum;

/// The quads that a thread loads at a time.
pub const TUNED_LOADS: usize = 4;

/// In an ordinary launch blocks cannot wait for each other, so each leaves its sum in `partials` and
/// takes a ticket. The block with the last ticket knows that all the others are done, and adds up what
/// they left. No safe type lets one block read what another wrote in the same launch.
///
/// # Safety
/// `partials` has one cell a block, and `tickets` is 0, as this kernel leaves it.
#[kernel]
pub unsafe fn reduce_tuned(
    values: &[f32],
    partials: &[Slot<f32>],
    tickets: &AtomicU32,
    total: &Slot<f32>,
    warp: Warp,
    warp_sums: Shared<[f32; LANES]>,
    ticket: Shared<[u32; 1]>,
    last_sums: Shared<[f32; LANES]>,
) {
    let sum: f32 = block_sum(own_share(values), warp, warp_sums);
    // Thread 0 fills the one cell.
    let ticket: Filled<u32> = ticket.fill(1, |_| {
        // SAFETY: one thread of each block writes that block's cell.
        unsafe { partials[thread::block_idx_x() as usize].set(sum) };
        // Release publishes this block's sum; acquire sees those of the blocks before it.
        tickets.fetch_add(1, Ordering::AcqRel)
    });
    if sync(ticket)[0] + 1 != thread::grid_dim_x() {
        return;
    }

    // SAFETY: every block wrote its cell before it took its ticket.
    let share = block_stride(partials.len()).map(|i| unsafe { partials[i].get() });
    let sum: f32 = block_sum(share.sum(), warp, last_sums);
    if me() == 0 {
        // SAFETY: one thread of the grid gets this far.
        unsafe { total.set(sum) };
        tickets.store(0, Ordering::Relaxed);
    }
}

fn own_share(values: &[f32]) -> f32 {
    let [a, b, c, d] = equal_parts::<_, TUNED_LOADS>(quads(values));
    let share: f32 = grid_stride(a.len())
        .map(|i| ((a[i] + b[i]) + (c[i] + d[i])).element_sum())
        .sum();

    let rest = &values[4 * TUNED_LOADS * a.len()..];
    share + grid_stride(rest.len()).map(|i| rest[i]).sum::<f32>()
}
