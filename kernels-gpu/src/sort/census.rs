//! What `tuned` does before its passes. How many keys have each digit does not depend on their order,
//! so one reading of the keys tells where each digit starts in all four passes.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use warpwise_kit::prelude::*;
use warpwise_kit::{byte_of, unrolled};

use super::{DIGITS, PADDING, PASSES};
use crate::look_back::Column;
use crate::rows::load_quads;
use crate::scans::block_scan;

/// The board has a column for each digit of each pass.
pub const COLUMNS: usize = PASSES * DIGITS;
/// The quads that a thread loads at a time.
const ROWS: usize = 4;
const WARP_KEYS: usize = LANES * ROWS * 4;

/// Adds the counts to the board's first row. Any grid.
///
/// As in the tuned histogram, a digit has a counter in each bank. Bank `b` counts byte `b % 4`, and the
/// lanes of a warp take a key's bytes in different orders, so that no two are ever in one bank.
#[kernel(block = DIGITS as u32)]
pub fn sort_census(
    keys: &[u32],
    board: &[AtomicU32],
    warp: Warp,
    counts: Shared<[u32; DIGITS * LANES]>,
) {
    let mut counts: Filled<u32> = counts.fill(DIGITS * LANES, |_: usize| 0);
    let counters: &[AtomicU32] = sync(counts.atomics());
    let parts: usize = keys.len().div_ceil(WARP_KEYS);
    for part in grid_stride(parts * LANES).map(|i: usize| i / LANES) {
        // The padding is counted too. But it has the last digit, so it moves no digit's start.
        let rows: [[u32; 4]; ROWS] = load_quads(keys, part * WARP_KEYS, PADDING, warp);
        for &key in unrolled(rows.as_flattened().iter()) {
            for turn in unrolled(0..PASSES) {
                let bank: usize = warp.lane() ^ turn;
                counters[byte_of(key, bank as u32 % 4) * LANES + bank].fetch_add(1, Relaxed);
            }
        }
    }

    let counts: &[u32] = sync(counts);
    for i in block_stride(COLUMNS) {
        let (digit, pass): (usize, usize) = (i / PASSES, i % PASSES);
        let banks = (0..LANES / PASSES).map(|step: usize| (i + PASSES * step) % LANES);
        let count: u32 = banks.map(|bank: usize| counts[digit * LANES + bank]).sum();
        board[pass * DIGITS + digit].fetch_add(count, Relaxed);
    }
}

/// A block for each pass turns those counts into starts, and clears that pass's tickets.
#[kernel(block = DIGITS as u32)]
pub fn sort_starts(
    board: &[AtomicU32],
    tickets: PerBlock<u64>,
    warp: Warp,
    warp_totals: Shared<[u32; LANES]>,
) {
    let count: u32 = board[global_id()].load(Relaxed);
    let column: Column<COLUMNS> = Column::of(board, global_id());
    column.post_start(block_scan(count, warp, warp_totals).before);
    if let Some(tickets) = tickets.own() {
        *tickets = 0;
    }
}
