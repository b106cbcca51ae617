//! One launch that reads each value once. Each warp packs its part of a tile in shared memory. The block
//! finds how many values earlier tiles keep (`look_back.rs`), and the warps write whole lines of memory.

use core::sync::atomic::AtomicU64;

use warpwise_kit::prelude::*;
use warpwise_kit::{Slot, shared, unrolled};

use super::{NOT_KEPT, is_kept};
use crate::look_back::{sum_before, take_tile};
use crate::rows::load_rows;
use crate::scans::{Scanned, scan_warps, votes_before};

pub const THREADS: u32 = 256;
/// The values that a thread holds.
const ROWS: usize = 32;
/// The blocks that are to fit a multiprocessor, so that some load while others wait.
const RESIDENT: u32 = 4;
const PART: usize = LANES * ROWS;
pub const TILE: usize = THREADS as usize * ROWS;

/// # Safety
/// There is a block for each tile, and fewer than 2³² values. `board` is `board_len` zeros.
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
    let packed: &[Slot<u32>; PART] = &shared!([Slot<u32>; PART]; TILE / PART)[warp.index()];
    let tile: usize = take_tile(&board[0], ticket);
    let rows: [u32; ROWS] = load_rows(values, tile * TILE + warp.index() * PART, NOT_KEPT, warp);

    let mut len: u32 = 0;
    for row in unrolled(0..ROWS) {
        let votes: u32 = warp.ballot(is_kept(rows[row]));
        let place: u32 = len + votes_before(votes, warp);
        if is_kept(rows[row]) {
            // SAFETY: a place counts the part's kept values before this one, so it is this one's alone.
            unsafe { packed.get_unchecked(place as usize).set(rows[row]) };
        }
        len += votes.count_ones();
    }

    let warps: Scanned<u32> = scan_warps(len, warp, warp_totals);
    let before: u32 = sum_before(board, tile, warps.total, warp, answer) + warps.before;
    let ours: &[Slot<u32>] = &kept[before as usize..][..len as usize];
    // Some lanes sit out the first round, so that the others start where lines of 128 bytes do.
    let idle: u32 = before % LANES as u32;
    for round in 0..(idle + len).div_ceil(LANES as u32) {
        let i: u32 = (round * LANES as u32 + warp.lane() as u32).wrapping_sub(idle);
        if i < len {
            // SAFETY: these cells were filled before the barriers, and the parts' places in `kept` lie
            // end to end.
            unsafe { ours[i as usize].set(packed.get_unchecked(i as usize).get()) };
        }
    }
    if tile + 1 == thread::grid_dim_x() as usize && me() + 1 == THREADS as usize {
        // SAFETY: one thread of the grid gets here.
        unsafe { count.set(before + len) };
    }
}
