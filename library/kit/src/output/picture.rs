//! Outputs that are rows of cells.

use bytemuck::Pod;
use cuda_std::thread;

use crate::matrix::assume_size;
use crate::place::cover;
use crate::{Slot, proof};

#[derive(Debug)]
struct Rows<'a, T> {
    cells: &'a [Slot<T>],
    width: u32,
    height: u32,
}

impl<'a, T> Rows<'a, T> {
    /// # Safety
    /// As for `assume_size`.
    #[inline(always)]
    unsafe fn new(cells: &'a [Slot<T>], width: u32, height: u32) -> Self {
        // SAFETY: the caller's promise.
        unsafe { assume_size(cells.len(), width, height) };
        Self {
            cells,
            width,
            height,
        }
    }

    /// # Safety
    /// Nobody else claims `(x, y)`, and this thread does so only once.
    #[inline(always)]
    unsafe fn claim(&self, x: u32, y: u32) -> Option<&'a mut T> {
        // SAFETY: each `(x, y)` inside the rows has an index of its own, inside `cells`.
        (x < self.width && y < self.height).then(|| unsafe {
            let index: u32 = y * self.width + x;
            self.cells.get_unchecked(index as usize).claim()
        })
    }
}

/// A picture or matrix to write, with a thread for each cell. A grid that does not cover it is refused.
///
/// The host passes `(&mut buffer, width, height)`. It makes the launch 2-D.
#[derive(Debug)]
pub struct PerPixel<'a, T>(Rows<'a, T>);

impl<'a, T: Pod> PerPixel<'a, T> {
    /// # Safety
    /// There are `width * height` cells, from 1 to 2³¹ - 1. The launch is 2-D, with fewer than 2³²
    /// threads each way. Each makes one of these, and has no other way to `cells`.
    #[doc(hidden)]
    #[inline(always)]
    pub unsafe fn new(cells: &'a [Slot<T>], width: u32, height: u32) -> Self {
        // SAFETY: the caller's promise.
        Self(unsafe { Rows::new(cells, width, height) })
    }

    /// This thread's `x` and `y` in the grid, and the cell there, at `y * width + x`. A grid is whole
    /// blocks, so threads beyond the edges have none.
    #[inline(always)]
    pub fn own(self) -> Option<(u32, u32, &'a mut T)> {
        let (x, y): (u32, u32) = thread::index_2d().into_tuple();
        // SAFETY: no two threads have the same coordinates, and `self` is used up.
        unsafe { self.0.claim(x, y) }.map(|cell: &mut T| (x, y, cell))
    }

    /// The width and the height.
    #[inline(always)]
    pub fn size(&self) -> (u32, u32) {
        (self.0.width, self.0.height)
    }
}

/// A picture or matrix to write, with a block for each tile of `WIDTH` by `HEIGHT` cells. A grid
/// that does not cover it is refused.
///
/// The host passes `(&mut buffer, width, height)`. It makes the launch 2-D. All threads of a block
/// must take their cells in the same way, which the build proves. It is fastest if the kernel fixes
/// its `block`.
#[derive(Debug)]
pub struct PerTile<'a, T, const WIDTH: usize, const HEIGHT: usize>(Rows<'a, T>);

impl<'a, T: Pod, const WIDTH: usize, const HEIGHT: usize> PerTile<'a, T, WIDTH, HEIGHT> {
    /// # Safety
    /// As for [`PerPixel::new`], and the grid's tiles have fewer than 2³² cells each way.
    #[doc(hidden)]
    #[inline(always)]
    pub unsafe fn new(cells: &'a [Slot<T>], width: u32, height: u32) -> Self {
        const {
            let sides_fit: bool = WIDTH.wrapping_sub(1) < 32_768 && HEIGHT.wrapping_sub(1) < 32_768;
            assert!(sides_fit, "a tile's sides go from 1 to 32,768");
        };
        // SAFETY: the caller's promise.
        Self(unsafe { Rows::new(cells, width, height) })
    }

    /// Calls `visit(x, y, cell)` for each cell that this thread has of its block's tile. Neighbouring
    /// lanes get neighbours in a row.
    #[inline(always)]
    pub fn along_rows(self, mut visit: impl FnMut(u32, u32, &'a mut T)) {
        proof::same_array(self.0.cells);
        cover(WIDTH as u32, HEIGHT as u32, |across: u32, down: u32| {
            // SAFETY: the whole block is in this one call, which gives each place to one thread.
            unsafe { self.visit(across, down, &mut visit) }
        });
    }

    /// As [`along_rows`](Self::along_rows), but neighbouring lanes get neighbours in a column.
    #[inline(always)]
    pub fn down_columns(self, mut visit: impl FnMut(u32, u32, &'a mut T)) {
        proof::same_array(self.0.cells);
        // Then all its cells are below the edge. The compiler need not test that for each.
        if self.corner().1.wrapping_add(thread::thread_idx_x()) >= self.0.height {
            return;
        }
        cover(HEIGHT as u32, WIDTH as u32, |down: u32, across: u32| {
            // SAFETY: the whole block is in this one call, which gives each place to one thread.
            unsafe { self.visit(across, down, &mut visit) }
        });
    }

    /// The `x` and `y` at which this block's tile starts.
    #[inline(always)]
    pub fn corner(&self) -> (u32, u32) {
        let left: u32 = thread::block_idx_x() * WIDTH as u32;
        (left, thread::block_idx_y() * HEIGHT as u32)
    }

    /// The width and the height of the whole output.
    #[inline(always)]
    pub fn size(&self) -> (u32, u32) {
        (self.0.width, self.0.height)
    }

    /// # Safety
    /// The place is in the tile, and is visited only once in this block.
    #[inline(always)]
    unsafe fn visit(&self, across: u32, down: u32, visit: impl FnOnce(u32, u32, &'a mut T)) {
        let (left, top): (u32, u32) = self.corner();
        let (x, y): (u32, u32) = (left + across, top + down);
        // SAFETY: tiles do not overlap.
        if let Some(cell) = unsafe { self.0.claim(x, y) } {
            visit(x, y, cell);
        }
    }
}
