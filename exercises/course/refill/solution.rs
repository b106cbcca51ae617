//! A tile needs two barriers a round: one when it is full, and one when all have done with it.

use cuda_std::{kernel, thread};
use warpwise_kit::{Slot, global_id, shared};

/// The threads in a block.
const TILE: usize = 64;

#[kernel]
pub unsafe fn refill(values: &[u32], ranks: &[Slot<u32>]) {
    let tile = shared!(Slot<u32>; TILE);
    let me = thread::thread_idx_x() as usize;
    let mine = values.get(global_id()).copied().unwrap_or(0);

    let mut smaller = 0;
    for chunk in values.chunks(TILE) {
        if let Some(&value) = chunk.get(me) {
            // SAFETY: each thread writes its own cell, and nobody is reading it.
            unsafe { tile[me].set(value) };
        }
        thread::sync_threads();
        for cell in &tile[..chunk.len()] {
            // SAFETY: the tile is full, and nobody is writing it.
            smaller += u32::from(unsafe { cell.get() } < mine);
        }
        thread::sync_threads();
    }
    if let Some(rank) = ranks.get(global_id()) {
        // SAFETY: each rank has one thread.
        unsafe { rank.set(smaller) };
    }
}
