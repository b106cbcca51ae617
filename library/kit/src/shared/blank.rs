//! Shared memory that has nothing in it yet, and the ways to fill it.

use core::marker::PhantomData;
use core::ptr::slice_from_raw_parts_mut;

use bytemuck::Pod;
use cuda_std::mem::dynamic_smem_size;
use cuda_std::shared::dynamic_shared_mem;

use super::{Filled, FilledTile};
use crate::matrix::checked_area;
use crate::place::{cover, me, threads};
use crate::proof;
use crate::stride::stride;
use crate::warp::{LANES, Warp};

/// What the build aligns dynamic shared memory to.
const DYNAMIC_ALIGNMENT: usize = 16;

/// An array in shared memory, one copy a block, with nothing in it yet.
///
/// It is a parameter of the kernel, for which the host passes nothing.
///
/// | parameter | in C |
/// |---|---|
/// | `sums: Shared<[f32; 256]>` | `__shared__ float sums[256]` |
/// | `tile: Shared<[[f32; 33]; 32]>` | `__shared__ float tile[32][33]` |
/// | `cells: Shared<[f32]>` | `extern __shared__ float cells[]`, as long as the launch's `shared_bytes` allow |
///
/// The whole block fills it together, which the build proves.
#[derive(Debug)]
pub struct Shared<'a, A: Array + ?Sized> {
    pub(super) cells: *mut [A::Cell],
    array: PhantomData<&'a mut A>,
}

/// An array or a slice of plain data.
pub trait Array {
    type Cell: Pod;
}

impl<T: Pod, const LEN: usize> Array for [T; LEN] {
    type Cell = T;
}

impl<T: Pod> Array for [T] {
    type Cell = T;
}

impl<'a, A: Array + ?Sized> Shared<'a, A> {
    /// Each thread writes its own cell: `cells[me()] = value`. The result has a cell for each thread.
    /// For an array of rows, see `fill_tile`.
    ///
    /// # Panics
    /// If the block has more threads than the array has cells.
    #[inline(always)]
    pub fn fill_own(self, value: A::Cell) -> Filled<'a, A::Cell> {
        let cells: *mut [A::Cell] = self.front(threads());
        // SAFETY: each thread writes its own cell, and so all are written before the next barrier.
        unsafe {
            cells.cast::<A::Cell>().add(me()).write(value);
            Filled::new(cells)
        }
    }

    /// The block steps through the first `len` cells, and sets each to `value(index)`. Thread `me()`
    /// starts at cell `me()`.
    ///
    /// # Panics
    /// If the array has fewer cells.
    #[inline(always)]
    pub fn fill(self, len: usize, mut value: impl FnMut(usize) -> A::Cell) -> Filled<'a, A::Cell> {
        proof::same_number(len);
        let cells: *mut [A::Cell] = self.front(len);
        for index in stride(me() as u32, threads() as u32, len as u32) {
            let value: A::Cell = value(index as usize);
            // SAFETY: each index is below `len`, and comes to one thread.
            unsafe { cells.cast::<A::Cell>().add(index as usize).write(value) };
        }
        // SAFETY: each index came to some thread, so all are written before the next barrier.
        unsafe { Filled::new(cells) }
    }

    /// As [`fill`](Self::fill), for `height` rows of `width` that lie end to end. It sets each cell to
    /// `value(x, y)`.
    ///
    /// # Panics
    /// If that is no cells, or more than the array has.
    #[inline(always)]
    pub fn fill_rows(
        self,
        width: u32,
        height: u32,
        mut value: impl FnMut(u32, u32) -> A::Cell,
    ) -> FilledTile<'a, A::Cell> {
        proof::same_number(width as usize);
        let len: u32 = checked_area(width, height, self.cells.len());
        let value = |cell: usize| value(cell as u32 % width, cell as u32 / width);
        let cells: Filled<A::Cell> = self.fill(len as usize, value);
        // SAFETY: these are all its cells.
        unsafe { FilledTile::new(cells, [width, height], width) }
    }

    /// Lane 0 of each warp writes that warp's cell. The result has a cell for each warp.
    ///
    /// # Panics
    /// If the block has more warps than the array has cells.
    #[inline(always)]
    pub fn fill_by_warp(self, warp: Warp<'_>, value: A::Cell) -> Filled<'a, A::Cell> {
        let cells: *mut [A::Cell] = self.front(threads() / LANES);
        if warp.lane() == 0 {
            // SAFETY: the block is whole warps, and each has its own cell.
            unsafe { cells.cast::<A::Cell>().add(warp.index()).write(value) };
        }
        // SAFETY: each warp has a lane 0, so all are written before the next barrier.
        unsafe { Filled::new(cells) }
    }

    #[inline(always)]
    pub(super) fn over(cells: *mut [A::Cell]) -> Self {
        Self {
            cells,
            array: PhantomData,
        }
    }

    /// The first `len` cells, which the whole block is about to fill.
    #[inline(always)]
    fn front(self, len: usize) -> *mut [A::Cell] {
        proof::same_array(self.cells);
        assert!(
            len <= self.cells.len(),
            "{len} cells are to be filled, but the shared array has {}",
            self.cells.len()
        );
        slice_from_raw_parts_mut(self.cells.cast(), len)
    }
}

impl<'a, T: Pod, const LEN: usize> Shared<'a, [T; LEN]> {
    /// # Safety
    /// `array` is in shared memory. Each thread makes one of these, and has no other way to it.
    #[doc(hidden)]
    #[inline(always)]
    pub unsafe fn fixed(_launch: &'a (), array: *mut [T; LEN]) -> Self {
        const { assert!(size_of::<[T; LEN]>() > 0, "a shared array cannot be empty") };
        Self::over(array)
    }
}

/// For a function that takes an array of any length.
impl<'a, T: Pod, const LEN: usize> From<Shared<'a, [T; LEN]>> for Shared<'a, [T]> {
    #[inline(always)]
    fn from(array: Shared<'a, [T; LEN]>) -> Self {
        Self::over(array.cells)
    }
}

impl<'a, T: Pod, const PITCH: usize, const HEIGHT: usize> Shared<'a, [[T; PITCH]; HEIGHT]> {
    /// The block covers the first `WIDTH` cells of each row, and sets each to `value(x, y)`.
    /// Neighbouring lanes take neighbours in a row. Any further cells are padding, and out of reach.
    #[inline(always)]
    pub fn fill_tile<const WIDTH: usize>(
        self,
        mut value: impl FnMut(u32, u32) -> T,
    ) -> FilledTile<'a, T> {
        const { assert!(0 < WIDTH && WIDTH <= PITCH, "the rows are not that wide") };
        let rows: *mut [[T; PITCH]] = self.front(HEIGHT);
        cover(WIDTH as u32, HEIGHT as u32, |x: u32, y: u32| {
            let (index, value): (usize, T) = (y as usize * PITCH + x as usize, value(x, y));
            // SAFETY: each place is inside the rows, and comes to one thread.
            unsafe { rows.cast::<T>().add(index).write(value) };
        });
        // SAFETY: each place came to some thread, so all are written before the next barrier.
        // The tile leaves out the padding, which is not.
        unsafe {
            let cells: Filled<T> =
                Filled::new(slice_from_raw_parts_mut(rows.cast(), PITCH * HEIGHT));
            FilledTile::new(cells, [WIDTH as u32, HEIGHT as u32], PITCH as u32)
        }
    }
}

impl<'a, T: Pod> Shared<'a, [T]> {
    /// # Safety
    /// Each thread makes one of these, and has no other way to dynamic shared memory.
    #[doc(hidden)]
    #[inline(always)]
    pub unsafe fn dynamic(_launch: &'a ()) -> Self {
        const { assert!(size_of::<T>() > 0 && align_of::<T>() <= DYNAMIC_ALIGNMENT) };
        // SAFETY: a launch gives one size for all.
        let bytes: u32 = unsafe { proof::one_per_block(dynamic_smem_size()) };
        let len: u32 = bytes / size_of::<T>() as u32;
        Self::over(slice_from_raw_parts_mut(dynamic_shared_mem(), len as usize))
    }
}

impl<'a> Shared<'a, [u8]> {
    /// Cuts an array of `len` cells off the front, and gives it and the rest. It skips as many bytes
    /// as it takes to align them.
    ///
    /// # Panics
    /// If too few bytes are left.
    #[inline(always)]
    pub fn carve<T: Pod>(self, len: usize) -> (Shared<'a, [T]>, Self) {
        const { assert!(size_of::<T>() > 0) };
        proof::same_array(self.cells);
        proof::same_number(len);
        let skipped: usize = self.cells.addr().wrapping_neg() % align_of::<T>();
        let left: usize = self.cells.len().saturating_sub(skipped);
        assert!(
            len <= left / size_of::<T>(),
            "{len} cells of {} bytes do not fit in the {left} bytes of dynamic shared memory that are left",
            size_of::<T>()
        );

        let first: *mut T = self.cells.cast::<u8>().wrapping_add(skipped).cast();
        let rest: *mut [u8] =
            slice_from_raw_parts_mut(first.wrapping_add(len).cast(), left - len * size_of::<T>());
        let array: *mut [T] = slice_from_raw_parts_mut(first, len);
        (Shared::over(array), Self::over(rest))
    }
}
