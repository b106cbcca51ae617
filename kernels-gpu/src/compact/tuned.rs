//! One launch that reads each value once. A block packs its tile in shared memory, finds how many
//! values the tiles before it keep (`look_back.rs`), and writes its own in whole lines of memory.

use core::sync::atomic::AtomicU64;

use warpwise_kit::prelude::*;
use warpwise_kit::{Slot, shared, unrolled};

use super::{NOT_KEPT, is_kept};
use crate::look_back::{sum_before, take_tile};
use crate::rows::load_rows;
use crate::scans::{Scanned, scan_warps, votes_before, warp_scan};

pub const THREADS: u32 = 256;
/// The values that a thread holds.
const ROWS: usize = 32;
/// The blocks that are to fit a multiprocessor, so that some load while others wait.
const RESIDENT: u32 = 4;
pub const TILE: usize = THREADS as usize * ROWS;

/// # Safety
/// There is a block for each tile, and fewer than 2³² values. `board` is zeros: one for the tickets,
/// and one for each tile.
#[kernel(block = THREADS, launch_bounds(THREADS, RESIDENT))]
pub unsafe fn compact_tuned(
    values: &[u32],
    kept: &[Slot<u32>],
    count: &Slot<u32>,
    board: &[AtomicU64],
    warp: Warp,
    ticket: Shared<[u32; 1]>,
    warp_totals: Shared<[u32; LANES]>,
    answer: Shared<[u32; 1]>,
) {
    let packed: &[Slot<u32>; TILE] = shared!(Slot<u32>; TILE);
    let tile: usize = take_tile(&board[0], ticket);
    let first: usize = tile * TILE + warp.index() * LANES * ROWS;
    let rows: [u32; ROWS] = load_rows(values, first, NOT_KEPT, warp);

    let mine: u32 = rows
        .map(|value: u32| u32::from(is_kept(value)))
        .iter()
        .sum();
    let warps: Scanned<u32> = scan_warps(warp_scan(mine, warp).total, warp, warp_totals);
    let mut next: u32 = warps.before;
    for row in unrolled(0..ROWS) {
        let votes: u32 = warp.ballot(is_kept(rows[row]));
        let place: u32 = next + votes_before(votes, warp);
        if is_kept(rows[row]) {
            // SAFETY: a place counts the tile's kept values before this one, so it is this one's alone.
            unsafe { packed.get_unchecked(place as usize).set(rows[row]) };
        }
        next += votes.count_ones();
    }

    let before: u32 = sum_before(&board[1..], tile, warps.total, warp, answer);
    let ours: &[Slot<u32>] = &kept[before as usize..][..warps.total as usize];
    // The threads are rotated, so that warps start where lines of 128 bytes do.
    let mut i: u32 = (me() as u32).wrapping_sub(before % LANES as u32) % THREADS;
    while i < warps.total {
        // SAFETY: these cells were filled before the barrier in `sum_before`, and the tiles' places in
        // `kept` lie end to end.
        unsafe { ours[i as usize].set(packed.get_unchecked(i as usize).get()) };
        i += THREADS;
    }
    if tile + 1 == thread::grid_dim_x() as usize && me() == 0 {
        // SAFETY: one thread of the grid gets here.
        unsafe { count.set(before + warps.total) };
    }
}
