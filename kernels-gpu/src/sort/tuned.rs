//! A pass in one launch, which reads each key once and writes it once: the OneSweep algorithm.
//!
//! A block sorts its tile by the digit in shared memory, so that keys which go to neighbouring places
//! are written by neighbouring lanes. It has a thread for each digit, which looks back for the number
//! of keys with that digit in the tiles before (`look_back.rs`).

use core::array;
use core::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

use warpwise_kit::prelude::*;
use warpwise_kit::{Slot, byte_of, shared, unrolled};

pub use super::census::COLUMNS;
use super::places::take_place;
use super::{DIGITS, PADDING, PASSES};
use crate::look_back::{Column, take_tile};
use crate::rows::{load_rows, part_of};
use crate::scans::block_scan;

pub const THREADS: u32 = DIGITS as u32;
const WARPS: usize = DIGITS / LANES;
/// The keys that a thread holds.
const ROWS: usize = 36;
/// The blocks that are to fit a multiprocessor, so that some load while others work.
const RESIDENT: u32 = 3;
pub const TILE: usize = DIGITS * ROWS;

/// # Safety
/// There is a block for each tile, and fewer than 2³⁰ keys. `board` has a row for each tile and one
/// more, and was zeros. Then `sort_census` counted these keys, in any order, and `sort_starts` set up
/// `board` and `tickets`. This pass has not run since.
#[kernel(block = THREADS, launch_bounds(THREADS, RESIDENT), same_len(from, to))]
pub unsafe fn sort_tuned(
    from: &[u32],
    to: &[Slot<u32>],
    pass: u32,
    board: &[AtomicU32],
    tickets: &[AtomicU64; PASSES],
    warp: Warp,
    ticket: Shared<[u32; 1]>,
    warp_totals: Shared<[u32; LANES]>,
    same_pass: Shared<[u32; 1]>,
    shifts: Shared<[u32; DIGITS]>,
) {
    let sorted: &[Slot<u32>; TILE] = shared!(Slot<u32>; TILE);
    let counters: &[[AtomicU32; DIGITS]; WARPS] = shared!([AtomicU32; DIGITS]; WARPS);
    let ours: &[AtomicU32; DIGITS] = &counters[warp.index()];
    for row in counters {
        row[me()].store(0, Relaxed);
    }
    let column: Column<COLUMNS> = Column::of(board, pass as usize * DIGITS + me());
    let tile: usize = take_tile(&tickets[pass as usize], ticket);
    let first: usize = tile * TILE + warp.index() * LANES * ROWS;
    let keys: [u32; ROWS] = load_rows(from, first, PADDING, warp);

    // Each warp counts its digits.
    for row in unrolled(0..ROWS) {
        ours[byte_of(keys[row], pass)].fetch_add(1, Relaxed);
    }
    thread::sync_threads();

    // Each thread turns the counts of its digit into each warp's first place in the tile.
    let counts: [u32; WARPS] = array::from_fn(|i: usize| counters[i][me()].load(Relaxed));
    let total: u32 = counts.iter().sum();
    column.post_total(tile, total);
    let start: u32 = block_scan(total, warp, warp_totals).before;
    let mut place: u32 = start;
    for i in unrolled(0..WARPS) {
        counters[i][me()].store(place, Relaxed);
        place += counts[i];
    }
    // Going through memory hides from the compiler that the digits below are those from above. Or else
    // it would keep them all, and run out of registers.
    let pass: u32 = sync(same_pass.fill(1, |_: usize| pass))[0];

    // Each warp moves its keys to those places, in order.
    for row in unrolled(0..ROWS) {
        // SAFETY: the whole warp is here. The places were counted out for these very keys, one each.
        unsafe {
            let place: u32 = take_place(ours, byte_of(keys[row], pass), warp);
            sorted.get_unchecked(place as usize).set(keys[row]);
        }
    }

    // All keys with one digit are equally far from their places in `to`.
    let shift: u32 = column.sum_before(tile, total).wrapping_sub(start);
    let shifts: &[u32] = sync(shifts.fill_own(shift));
    let ahead: i32 = part_of(from, tile * TILE, TILE).len() as i32 - me() as i32;
    for row in unrolled(0..ROWS) {
        let i: u32 = (row * DIGITS + me()) as u32;
        // SAFETY: every cell was written before the barrier.
        let key: u32 = unsafe { sorted[i as usize].get() };
        let place: u32 = i.wrapping_add(shifts[byte_of(key, pass)]);
        if ((row * DIGITS) as i32) < ahead {
            // SAFETY: the place is the number of keys that go before this one.
            unsafe { to.get_unchecked(place as usize).set(key) };
        }
    }
}
