//! Sorting keys, from the smallest up. Each pass reads them `from` one buffer and writes them `to` another.
//!
//! - `bitonic`: a fixed network of comparisons, with a launch for each step.
//! - `split`: 32 passes. Each puts the keys in which one bit is 0 before those in which it is 1.
//! - `radix`: 4 passes, which each sort by one byte.
//! - `tuned`: one launch a byte, which looks back (`sort/tuned.rs`).
//!
//! The last three start with the lowest digit, and each pass keeps the order of keys whose digits are
//! equal. As in `compact.rs`, a place that depends on the data is written as an atomic.

mod census;
mod places;
pub mod tuned;

use core::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

use warpwise_kit::prelude::*;
use warpwise_kit::{Slot, byte_of, unrolled_by};

use crate::rows::part_of;
use crate::scan::tuned::{self as scan, scan_tile};
use crate::scans::{Scanned, block_scan, start_of, votes_before};
pub use census::{sort_census, sort_starts};

pub const THREADS: u32 = 256;
/// The values of a byte.
pub const DIGITS: usize = 256;
/// The bytes of a key.
pub const PASSES: usize = 4;
/// The keys of one block of `radix`, which is a single warp.
pub const RADIX_TILE: usize = 2048;

/// What a thread past the end takes part with. It sorts last, so its place is past the end too.
const PADDING: u32 = u32::MAX;

/// One step: each key meets the one whose index differs in the bits of `flip`, and the smaller goes left.
#[kernel]
pub fn sort_bitonic(from: &[u32], to: PerThread<u32>, flip: u32) {
    let (i, partner): (usize, usize) = (global_id(), global_id() ^ flip as usize);
    let (mine, other): (u32, u32) = (key_at(i, from), key_at(partner, from));
    if let Some(key) = to.own() {
        *key = match i < partner {
            true => mine.min(other),
            false => mine.max(other),
        };
    }
}

/// The first launch of a pass of `split`: in how many of each block's keys this `bit` is 0.
#[kernel(block = THREADS)]
pub fn sort_split_counts(
    from: &[u32],
    counts: PerBlock<u32>,
    bit: u32,
    warp: Warp,
    warp_totals: Shared<[u32; LANES]>,
) {
    let is_zero: bool = (key_at(global_id(), from) >> bit) & 1 == 0;
    let zeros: Scanned<u32> = block_scan(is_zero.into(), warp, warp_totals);
    if let Some(count) = counts.own() {
        *count = zeros.total;
    }
}

/// The second launch of a pass of `split` or `radix` is `scan_tuned`.
#[kernel(block = scan::THREADS, launch_bounds(scan::THREADS, scan::RESIDENT))]
pub fn sort_ends(
    counts: &[u32],
    ends: &[Slot<u32>],
    board: &[AtomicU64],
    warp: Warp,
    ticket: Shared<[u32; 1]>,
    warp_totals: Shared<[u32; LANES]>,
    answer: Shared<[u32; 1]>,
) {
    // SAFETY: the launcher checks the block's size, and nothing else here uses the buffers.
    unsafe { scan_tile(counts, ends, board, warp, ticket, warp_totals, answer) }
}

#[kernel(block = THREADS)]
pub fn sort_split(
    from: &[u32],
    ends: &[u32],
    to: &[AtomicU32],
    bit: u32,
    warp: Warp,
    warp_totals: Shared<[u32; LANES]>,
) {
    let first: u32 = start_of(thread::block_idx_x() as usize, ends);
    let all_zeros: u32 = ends[ends.len() - 1];
    let key: u32 = key_at(global_id(), from);
    let is_zero: bool = (key >> bit) & 1 == 0;

    let zeros_before: u32 = first + block_scan(is_zero.into(), warp, warp_totals).before;
    let ones_before: u32 = global_id() as u32 - zeros_before;
    match is_zero {
        true => put(key, zeros_before, to),
        false => put(key, all_zeros + ones_before, to),
    }
}

/// The first launch of a pass of `radix`: a histogram of each tile.
#[kernel(block = LANES as u32)]
pub fn sort_radix_counts(
    from: &[u32],
    counts: &[AtomicU32],
    pass: u32,
    bins: Shared<[u32; DIGITS]>,
) {
    let mut bins: Filled<u32> = bins.fill(DIGITS, |_: usize| 0);
    let counters: &[AtomicU32] = sync(bins.atomics());
    let tile: &[u32] = own_tile(from);
    for row in unrolled_by::<8, _>(0..RADIX_TILE / LANES) {
        let key: u32 = key_at(row * LANES + me(), tile);
        counters[byte_of(key, pass)].fetch_add(1, Relaxed);
    }

    let bins: &[u32] = sync(bins);
    for digit in block_stride(DIGITS) {
        counts[own_count(digit)].store(bins[digit], Relaxed);
    }
}

/// A warp goes through its tile in order, and has the next free place for each digit.
#[kernel(block = LANES as u32)]
pub fn sort_radix(
    from: &[u32],
    ends: &[u32],
    to: &[AtomicU32],
    pass: u32,
    warp: Warp,
    next: Shared<[u32; DIGITS]>,
) {
    let mut next: Filled<u32> = next.fill(DIGITS, |digit: usize| start_of(own_count(digit), ends));
    let next: &[AtomicU32] = sync(next.atomics());
    let tile: &[u32] = own_tile(from);
    for row in unrolled_by::<4, _>(0..RADIX_TILE / LANES) {
        let key: u32 = key_at(row * LANES + me(), tile);
        let digit: usize = byte_of(key, pass);
        // The first of the lanes with this digit takes places for them all.
        let alike: u32 = warp.match_any(digit as u32);
        let before: u32 = votes_before(alike, warp);
        let mut first: u32 = 0;
        if before == 0 {
            first = next[digit].fetch_add(alike.count_ones(), Relaxed);
        }
        first = warp.shuffle(first, alike.trailing_zeros() as usize);
        put(key, first + before, to);
    }
}

fn own_tile(keys: &[u32]) -> &[u32] {
    part_of(
        keys,
        thread::block_idx_x() as usize * RADIX_TILE,
        RADIX_TILE,
    )
}

/// The counts lie in the order in which their keys will: by digit, and within a digit by tile.
fn own_count(digit: usize) -> usize {
    digit * thread::grid_dim_x() as usize + thread::block_idx_x() as usize
}

fn key_at(i: usize, keys: &[u32]) -> u32 {
    keys.get(i).copied().unwrap_or(PADDING)
}

fn put(key: u32, place: u32, keys: &[AtomicU32]) {
    if let Some(cell) = keys.get(place as usize) {
        cell.store(key, Relaxed);
    }
}
