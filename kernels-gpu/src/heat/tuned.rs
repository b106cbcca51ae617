//! A step is so little work that launching it costs more than doing it. So a block loads a tile
//! and takes several steps alone. Each step spoils one more ring of cells at the tile's edge, which
//! lack their true neighbours. Tiles overlap by that much, and a block keeps only its core.
//!
//! A thread holds a short column of cells in registers. Shared memory passes them sideways. The
//! launch decides how many such columns stand on each other, and so how high a tile is.

use core::array;

use warpwise_kit::prelude::*;
use warpwise_kit::{Slot, dynamic_shared};

use super::blend;

pub const STEPS_A_LAUNCH: u32 = HALO as u32;

const WIDE: i32 = 128;
const COLUMN: i32 = 12;
const HALO: i32 = 6;

type Column = [f32; COLUMN as usize];

/// What a launch needs to know of its tiles.
#[derive(Clone, Copy)]
pub struct Tile {
    pub block: (u32, u32),
    /// The part that a block keeps. The grid covers the plate with these.
    pub core: (u32, u32),
    pub shared_bytes: u32,
}

impl Tile {
    /// A lower one would be too much halo, and a higher one's block could run out of registers.
    pub fn all() -> [Self; 3] {
        [4, 5, 6].map(|columns: i32| Self {
            block: (WIDE as u32, columns as u32),
            core: (
                (WIDE - 2 * HALO) as u32,
                (columns * COLUMN - 2 * HALO) as u32,
            ),
            shared_bytes: (WIDE * columns) as u32 * size_of::<Column>() as u32,
        })
    }
}

/// # Safety
/// The block and its shared memory are those of a `Tile`. Each plate has `width * height` cells. As in
/// C, the loads check neither: the checks would be a tenth of this kernel's instructions.
#[kernel(dimensions = 2, same_len(sources, old, new))]
pub unsafe fn heat_tuned(sources: &[f32], old: &[f32], new: &[Slot<f32>], width: u32, height: u32) {
    let high: i32 = thread::block_dim_y() as i32 * COLUMN;
    // SAFETY: the launch reserved a tile.
    let tile: &[[Slot<f32>; WIDE as usize]] = unsafe { dynamic_shared(0, high as usize) };
    // SAFETY: each row and each place in it that is asked for below lies in the tile.
    let slot = |row: i32, across: i32| unsafe {
        tile.get_unchecked(row as usize)
            .get_unchecked(across as usize)
    };
    let (width, height) = (width as i32, height as i32);
    let across: i32 = thread::thread_idx_x() as i32;
    let first: i32 = thread::thread_idx_y() as i32 * COLUMN;
    let x = thread::block_idx_x() as i32 * (WIDE - 2 * HALO) + across - HALO;
    let top = thread::block_idx_y() as i32 * (high - 2 * HALO) + first - HALO;

    // Cells off the plate load its nearest cell. No cell on it ever uses them.
    let index = |k: usize| {
        ((top + k as i32).min(height - 1).max(0) * width + x.min(width - 1).max(0)) as usize
    };
    // SAFETY: each index is that of a cell on the plate.
    let load = |plate: &[f32]| array::from_fn(|k| unsafe { *plate.get_unchecked(index(k)) });
    let (own_sources, mut cells): (Column, Column) = (load(sources), load(old));
    let left = (across - i32::from(x > 0)).max(0);
    let right = (across + i32::from(x + 1 < width)).min(WIDE - 1);

    for _ in 0..STEPS_A_LAUNCH {
        for (k, cell) in cells.iter_mut().enumerate() {
            if own_sources[k] != 0.0 {
                *cell = own_sources[k];
            }
            // SAFETY: each thread writes its own column.
            unsafe { slot(first + k as i32, across).set(*cell) };
        }
        thread::sync_threads();

        // SAFETY: nobody writes between the two barriers.
        let read = |row: i32, across: i32| unsafe { slot(row, across).get() };
        let over_column = read((first - 1).max(0), across);
        let under_column = read((first + COLUMN).min(high - 1), across);
        cells = array::from_fn(|k| {
            let (row, y) = (first + k as i32, top + k as i32);
            let above = if k == 0 { over_column } else { cells[k - 1] };
            let below = *cells.get(k + 1).unwrap_or(&under_column);
            let above = if y > 0 { above } else { cells[k] };
            let below = if y + 1 < height { below } else { cells[k] };
            blend(cells[k], [read(row, left), read(row, right), above, below])
        });
        thread::sync_threads();
    }

    if !(HALO..WIDE - HALO).contains(&across) || x >= width {
        return;
    }
    // A halo is half a column, so only the tile's first and last columns reach into one.
    const { assert!(2 * HALO == COLUMN) };
    let in_core = |k: i32| {
        if k < HALO {
            first > 0
        } else {
            first + COLUMN < high
        }
    };
    for (k, cell) in (0..).zip(cells) {
        // Below the plate, `get` finds nothing.
        let place = new.get(((top + k) * width + x) as u32 as usize);
        if in_core(k)
            && let Some(place) = place
        {
            // SAFETY: the cores do not overlap.
            unsafe { place.set(cell) };
        }
    }
}
