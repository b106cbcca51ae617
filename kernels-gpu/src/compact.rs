//! Keeping some values, here the odd ones, and packing them together at the front of `kept`.
//!
//! - `atomic`: each kept value takes the next free place from a counter. Their order is lost.
//! - `warp`: a warp votes, and takes all its places with one atomic.
//! - `scan`: a value's place is the number of kept values before it. The order is kept.
//! - `tuned`: the same in one launch, which looks back (`compact/tuned.rs`).
//!
//! A place depends on the data, so no type can tell that it is one thread's alone. But any thread may
//! store to an atomic, and so `kept` is made of those.

pub mod tuned;

use core::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

use warpwise_kit::Slot;
use warpwise_kit::prelude::*;

use crate::scan::tuned::{self as scan, scan_tile};
use crate::scans::{Scanned, block_scan, start_of, votes_before};

pub const THREADS: u32 = 256;

pub fn is_kept(value: u32) -> bool {
    value % 2 == 1
}

/// `count` starts at 0.
#[kernel]
pub fn compact_atomic(values: &[u32], kept: &[AtomicU32], count: &[AtomicU32; 1]) {
    let value: u32 = own_value(values);
    if is_kept(value) {
        let place: u32 = count[0].fetch_add(1, Relaxed);
        kept[place as usize].store(value, Relaxed);
    }
}

/// `count` starts at 0.
#[kernel]
pub fn compact_warp(values: &[u32], kept: &[AtomicU32], count: &[AtomicU32; 1], warp: Warp) {
    let value: u32 = own_value(values);
    let votes: u32 = warp.ballot(is_kept(value));
    let mut first: u32 = 0;
    if warp.lane() == 0 && votes != 0 {
        first = count[0].fetch_add(votes.count_ones(), Relaxed);
    }
    let place: u32 = warp.broadcast(first) + votes_before(votes, warp);
    if is_kept(value) {
        kept[place as usize].store(value, Relaxed);
    }
}

/// The first launch of `scan`: how many values each block will keep.
#[kernel(block = THREADS)]
pub fn compact_counts(
    values: &[u32],
    counts: PerBlock<u32>,
    warp: Warp,
    warp_totals: Shared<[u32; LANES]>,
) {
    let scanned: Scanned<u32> = block_scan(is_kept(own_value(values)).into(), warp, warp_totals);
    if let Some(count) = counts.own() {
        *count = scanned.total;
    }
}

/// The second launch is `scan_tuned`: where the values of each block end.
#[kernel(block = scan::THREADS, launch_bounds(scan::THREADS, scan::RESIDENT))]
pub fn compact_ends(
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

/// The third launch. The last of `ends` is the number of kept values.
#[kernel(block = THREADS)]
pub fn compact_scan(
    values: &[u32],
    ends: &[u32],
    kept: &[AtomicU32],
    warp: Warp,
    warp_totals: Shared<[u32; LANES]>,
) {
    let first: u32 = start_of(thread::block_idx_x() as usize, ends);
    let value: u32 = own_value(values);
    let place: u32 = first + block_scan(is_kept(value).into(), warp, warp_totals).before;
    if is_kept(value) {
        kept[place as usize].store(value, Relaxed);
    }
}

/// What a thread past the end takes part with.
const NOT_KEPT: u32 = 0;

fn own_value(values: &[u32]) -> u32 {
    values.get(global_id()).copied().unwrap_or(NOT_KEPT)
}
