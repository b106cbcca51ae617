//! How a block learns the sum of all tiles before its own, without a second launch.
//!
//! Each tile has a note on a board in global memory, which starts out as zeros. A block first writes
//! its own total there. Then it adds up the notes before its own, back to the nearest that holds a
//! running total, and writes its own running total for those who come later.
//!
//! A note is one word, so its number and its meaning arrive together, and no fence is needed.

use core::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

use bytemuck::cast;
use warpwise_kit::prelude::*;

use crate::Number;
use crate::scans::{votes_before, warp_scan};

/// A note's two highest bits say what it holds.
const BLANK: u32 = 0;
const OWN_TOTAL: u32 = 1 << 30;
const RUNNING_TOTAL: u32 = 1 << 31;

/// The words from one note to the next. Hundreds of blocks read and write the latest notes, and
/// would hold each other up if those lay in one sector.
const SPACING: usize = 8;

/// The words of a board. The first counts the tickets.
pub const fn board_len(tiles: usize) -> usize {
    (1 + tiles) * SPACING
}

/// Blocks need not start in order, so a block that took the tile of its index could wait for one that
/// has no room to start. With tickets, every earlier tile belongs to a block that is running.
pub fn take_tile(tickets: &AtomicU64, ticket: Shared<[u32; 1]>) -> usize {
    sync(ticket.fill(1, |_: usize| tickets.fetch_add(1, Relaxed) as u32))[0] as usize
}

/// Gives the whole block the sum of the tiles before this one. It ends with a barrier.
pub fn sum_before<T: Number>(
    board: &[AtomicU64],
    tile: usize,
    total: T,
    warp: Warp,
    answer: Shared<[T; 1]>,
) -> T {
    let notes: &[[AtomicU64; SPACING]] = &board.as_chunks().0[1..];
    let mut before: T = T::default();
    if warp.index() == 0 {
        let post = |meaning: u32, number: T| {
            if warp.lane() == 0 {
                notes[tile][0].store(cast([cast(number), meaning]), Relaxed);
            }
        };
        post(OWN_TOTAL, total);
        before = look_back(&notes[..tile], warp);
        post(RUNNING_TOTAL, before + total);
    }
    sync(answer.fill(1, |_: usize| before))[0]
}

/// A warp reads 32 notes at a time. Lane 0 has the nearest.
fn look_back<T: Number>(mut notes: &[[AtomicU64; SPACING]], warp: Warp) -> T {
    let mut sum: T = T::default();
    loop {
        let [number, meaning]: [u32; 2] = match notes.iter().nth_back(warp.lane()) {
            Some([note, ..]) => cast(note.load(Relaxed)),
            None => [0, RUNNING_TOTAL],
        };
        let running_totals: u32 = warp.ballot(meaning == RUNNING_TOTAL);
        let is_needed: bool = votes_before(running_totals, warp) == 0;
        if warp.any(is_needed && meaning == BLANK) {
            continue;
        }
        sum = sum + warp_scan(cast(if is_needed { number } else { 0 }), warp).total;
        if running_totals != 0 {
            return sum;
        }
        notes = &notes[..notes.len() - LANES];
    }
}

/// For many sums at once, a thread for each. The board then has a row for each tile, and before those
/// one that says where each sum starts. The sums are below 2³⁰, so a note fits in 32 bits.
pub struct Column<'a, const WIDTH: usize> {
    rows: &'a [[AtomicU32; WIDTH]],
    index: usize,
}

impl<'a, const WIDTH: usize> Column<'a, WIDTH> {
    pub fn of(board: &'a [AtomicU32], index: usize) -> Self {
        let rows: &[[AtomicU32; WIDTH]] = board.as_chunks().0;
        Self { rows, index }
    }

    pub fn post_start(&self, start: u32) {
        self.rows[0][self.index].store(RUNNING_TOTAL | start, Relaxed);
    }

    /// The sooner this is done, the less the later tiles wait.
    pub fn post_total(&self, tile: usize, total: u32) {
        self.rows[tile + 1][self.index].store(OWN_TOTAL | total, Relaxed);
    }

    /// The start, plus the totals of the tiles before this one.
    pub fn sum_before(&self, tile: usize, total: u32) -> u32 {
        let (mut row, mut sum): (u32, u32) = (tile as u32, 0);
        loop {
            // Reading several rows at once is slower: most of them turn out not to be needed.
            let note: u32 = self.rows[row as usize][self.index].load(Relaxed);
            sum += note % OWN_TOTAL;
            if note >= RUNNING_TOTAL {
                self.rows[tile + 1][self.index].store(RUNNING_TOTAL | (sum + total), Relaxed);
                return sum;
            }
            row -= u32::from(note != BLANK);
        }
    }
}
