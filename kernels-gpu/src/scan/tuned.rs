//! One launch that reads each value once and writes each sum once, as a copy would. A block keeps its
//! tile in registers while it finds the sum of the tiles before it (`look_back.rs`).

use core::sync::atomic::AtomicU64;

use warpwise_kit::prelude::*;
use warpwise_kit::{Slot, unrolled};

use crate::Number;
use crate::look_back::{sum_before, take_tile};
use crate::rows::{load_quads, store_quads};
use crate::scans::{Scanned, scan_warps, warp_scan};

pub const THREADS: u32 = 128;
/// The quads that a thread holds.
const ROWS: usize = 16;
/// The blocks that are to fit a multiprocessor, so that some load while others wait.
pub(crate) const RESIDENT: u32 = 5;
pub const TILE: usize = THREADS as usize * ROWS * 4;

/// A block for each tile. `board` is `board_len` zeros.
#[kernel(T = [u32, f32], block = THREADS, launch_bounds(THREADS, RESIDENT))]
pub fn scan_tuned<T: Number>(
    values: &[T],
    sums: &[Slot<T>],
    board: &[AtomicU64],
    warp: Warp,
    ticket: Shared<[u32; 1]>,
    warp_totals: Shared<[T; LANES]>,
    answer: Shared<[T; 1]>,
) {
    // SAFETY: the launcher checks the block's size, and nothing else here uses the buffers.
    unsafe { scan_tile(values, sums, board, warp, ticket, warp_totals, answer) }
}

/// The lessons that need a scan have a kernel around this too.
///
/// # Safety
/// Blocks have `THREADS` threads, and nothing else in the launch uses `sums` or `board`.
#[inline(always)]
pub(crate) unsafe fn scan_tile<T: Number>(
    values: &[T],
    sums: &[Slot<T>],
    board: &[AtomicU64],
    warp: Warp,
    ticket: Shared<[u32; 1]>,
    warp_totals: Shared<[T; LANES]>,
    answer: Shared<[T; 1]>,
) {
    let tile: usize = take_tile(&board[0], ticket);
    let first: usize = tile * TILE + warp.index() * LANES * ROWS * 4;
    let mut rows: [[T; 4]; ROWS] = load_quads(values, first, T::default(), warp);

    let mut carry: T = T::default();
    for row in unrolled(0..ROWS) {
        let [a, b, c, d]: [T; 4] = rows[row];
        let quad: [T; 4] = [a, a + b, a + b + c, a + b + c + d];
        let lanes: Scanned<T> = warp_scan(quad[3], warp);
        rows[row] = plus(quad, carry + lanes.before);
        carry = carry + lanes.total;
    }

    let warps: Scanned<T> = scan_warps(carry, warp, warp_totals);
    let before: T = sum_before(board, tile, warps.total, warp, answer) + warps.before;
    for row in unrolled(0..ROWS) {
        rows[row] = plus(rows[row], before);
    }
    // SAFETY: no two blocks draw the same ticket, and each warp has its own part of the tile.
    unsafe { store_quads(sums, first, rows, warp) };
}

fn plus<T: Number>(quad: [T; 4], amount: T) -> [T; 4] {
    quad.map(|sum: T| sum + amount)
}
