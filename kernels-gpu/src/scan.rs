//! Running sums: `sums[i]` is `values[0] + … + values[i]`.
//!
//! - `doubling`: each cell adds the one 1 to its left, then 2, then 4.
//! - `work-efficient`: up a tree and down again, with far fewer additions.
//! - `shuffle`: doubling between the registers of a warp, and then across warps (`scans.rs`).
//! - `multi-block`: one launch sums each tile, one scans those sums, and one scans each tile.
//! - `tuned`: one launch, in which a block looks back at the tiles before it (`scan/tuned.rs`).
//!
//! The first three are one block, which scans a tile at a time and carries the sum so far.

pub mod tuned;

use warpwise_kit::prelude::*;

use crate::scans::{Scanned, block_scan, start_of};

/// The values that a block scans at a time, with a thread for each.
pub const TILE: usize = 1024;

#[kernel(one_block, block = TILE as u32)]
pub fn scan_doubling(values: &[u32], sums: GridStride<u32>, cells: Shared<[u32; TILE]>) {
    let mut sums = sums.own();
    let mut cells: Reusable<[u32; TILE]> = cells.reusable();
    let mut carry: u32 = 0;
    for tile in values.chunks(TILE) {
        let mut cells: Filled<u32> = sync(cells.reuse()).fill_own(value_at(me(), tile));
        for distance in doublings(TILE) {
            let all: &[u32] = sync(cells.read());
            let left: u32 = me().checked_sub(distance).map_or(0, |i: usize| all[i]);
            if let Some(mine) = sync(cells.own()) {
                *mine += left;
            }
        }

        let cells: &[u32] = sync(cells);
        if let Some((_, sum)) = sums.next() {
            *sum = carry + cells[me()];
        }
        carry += cells[TILE - 1];
    }
}

#[kernel(one_block, block = TILE as u32)]
pub fn scan_work_efficient(values: &[u32], sums: GridStride<u32>, cells: Shared<[u32; TILE]>) {
    let mut sums = sums.own();
    let mut cells: Reusable<[u32; TILE]> = cells.reusable();
    let mut carry: u32 = 0;
    for tile in values.chunks(TILE) {
        let value: u32 = value_at(me(), tile);
        let mut cells: Filled<u32> = sync(cells.reuse()).fill_own(value);
        up_and_down(&mut cells, carry);

        let before: &[u32] = sync(cells);
        if let Some((_, sum)) = sums.next() {
            *sum = before[me()] + value;
        }
        carry = before[TILE - 1] + value_at(TILE - 1, tile);
    }
}

/// Leaves in each cell the sum of those before it, plus `carry`.
fn up_and_down(cells: &mut Filled<u32>, carry: u32) {
    // Up: the last cell of each span gets the span's sum.
    for half in doublings(TILE) {
        if let Some(span) = sync(cells.chunks(2 * half)) {
            span[2 * half - 1] += span[half - 1];
        }
    }
    // Down: the last cell of each span has the sum before the span, and tells both halves theirs.
    for half in halvings(TILE) {
        if let Some(span) = sync(cells.chunks(2 * half)) {
            let is_root: bool = 2 * half == TILE;
            let before: u32 = if is_root { carry } else { span[2 * half - 1] };
            span[2 * half - 1] = before + span[half - 1];
            span[half - 1] = before;
        }
    }
}

#[kernel(one_block, block = TILE as u32)]
pub fn scan_shuffle(
    values: &[u32],
    sums: GridStride<u32>,
    warp: Warp,
    warp_totals: Shared<[u32; LANES]>,
) {
    let mut sums = sums.own();
    let mut warp_totals: Reusable<[u32; LANES]> = warp_totals.reusable();
    let mut carry: u32 = 0;
    for tile in values.chunks(TILE) {
        let value: u32 = value_at(me(), tile);
        let scanned: Scanned<u32> = block_scan(value, warp, sync(warp_totals.reuse()));
        if let Some((_, sum)) = sums.next() {
            *sum = carry + scanned.before + value;
        }
        carry += scanned.total;
    }
}

/// The first launch of `multi-block`. The second is `scan_shuffle`, from `totals` to `ends`.
#[kernel(block = TILE as u32)]
pub fn scan_tile_totals(
    values: &[u32],
    totals: PerBlock<u32>,
    warp: Warp,
    warp_totals: Shared<[u32; LANES]>,
) {
    let scanned: Scanned<u32> = block_scan(value_at(global_id(), values), warp, warp_totals);
    if let Some(total) = totals.own() {
        *total = scanned.total;
    }
}

/// The third launch. `ends` has the running sum at the end of each tile.
#[kernel(block = TILE as u32)]
pub fn scan_multi_block(
    values: &[u32],
    ends: &[u32],
    sums: PerThread<u32>,
    warp: Warp,
    warp_totals: Shared<[u32; LANES]>,
) {
    let carry: u32 = start_of(thread::block_idx_x() as usize, ends);
    let value: u32 = value_at(global_id(), values);
    let scanned: Scanned<u32> = block_scan(value, warp, warp_totals);
    if let Some(sum) = sums.own() {
        *sum = carry + scanned.before + value;
    }
}

/// A thread past the end still takes part, with a value that changes no sum.
fn value_at(i: usize, values: &[u32]) -> u32 {
    values.get(i).copied().unwrap_or(0)
}
