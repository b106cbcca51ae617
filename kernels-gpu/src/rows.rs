//! A warp's part of a tile, in registers. The part is cut into rows, and a lane has one element of
//! each row, or four. So every load is coalesced, and all of a lane's are on their way at once.

use core::array;

use bytemuck::Pod;
use warpwise_kit::prelude::*;
use warpwise_kit::{Slot, unrolled};

use crate::quads::Quad;

/// Rows of 32, from `values[first]` on. Past the end there is `padding`.
#[inline(always)]
pub fn load_rows<const ROWS: usize>(
    values: &[u32],
    first: usize,
    padding: u32,
    warp: Warp,
) -> [u32; ROWS] {
    let part: &[u32] = part_of(values, first, ROWS * LANES);
    let place = |row: usize| row * LANES + warp.lane();
    if part.len() == ROWS * LANES {
        return array::from_fn(|row: usize| part[place(row)]);
    }
    array::from_fn(|row: usize| part.get(place(row)).copied().unwrap_or(padding))
}

/// As `load_rows`, for rows of 128.
#[inline(always)]
pub fn load_quads<T: Pod, const ROWS: usize>(
    values: &[T],
    first: usize,
    padding: T,
    warp: Warp,
) -> [[T; 4]; ROWS] {
    let part: &[T] = part_of(values, first, 4 * ROWS * LANES);
    let quads: *const Quad<T> = part.as_ptr().cast();
    let mut rows: [[T; 4]; ROWS] = [[padding; 4]; ROWS];
    if is_whole_quads(part, ROWS) {
        for row in unrolled(0..ROWS) {
            // SAFETY: the part is aligned, and has this many quads.
            rows[row] = unsafe { quads.add(row * LANES + warp.lane()).read().0 };
        }
        return rows;
    }
    for i in unrolled(0..4 * ROWS) {
        if let Some(&value) = part.get(4 * (i / 4 * LANES + warp.lane()) + i % 4) {
            rows[i / 4][i % 4] = value;
        }
    }
    rows
}

/// Stores what `load_quads` would load.
///
/// # Safety
/// No other warp uses this part of `slots`.
#[inline(always)]
pub unsafe fn store_quads<T: Pod, const ROWS: usize>(
    slots: &[Slot<T>],
    first: usize,
    rows: [[T; 4]; ROWS],
    warp: Warp,
) {
    let part: &[Slot<T>] = part_of(slots, first, 4 * ROWS * LANES);
    let quads: *const Slot<Quad<T>> = part.as_ptr().cast();
    if is_whole_quads(part, ROWS) {
        for row in unrolled(0..ROWS) {
            // SAFETY: the part is aligned, and has this many quads. Each is one lane's.
            unsafe { (*quads.add(row * LANES + warp.lane())).set(Quad(rows[row])) };
        }
        return;
    }
    for i in unrolled(0..4 * ROWS) {
        if let Some(slot) = part.get(4 * (i / 4 * LANES + warp.lane()) + i % 4) {
            // SAFETY: each slot of the part is one lane's.
            unsafe { slot.set(rows[i / 4][i % 4]) };
        }
    }
}

fn is_whole_quads<T>(part: &[T], rows: usize) -> bool {
    const { assert!(size_of::<T>() == 4) };
    part.len() == 4 * rows * LANES && part.as_ptr().cast::<Quad<T>>().is_aligned()
}

/// Those of the `len` items from `first` on that exist.
pub fn part_of<T>(items: &[T], first: usize, len: usize) -> &[T] {
    let rest: &[T] = &items[first.min(items.len())..];
    &rest[..len.min(rest.len())]
}
