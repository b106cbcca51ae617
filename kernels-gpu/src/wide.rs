//! Reaching several cells of a matrix's row with one instruction. That needs an address which
//! divides by their size, so each way has another beside it that goes cell by cell.

use core::array::from_fn;
use core::slice;

use bytemuck::Pod;
use cuda_std::thread;
use warpwise_kit::{Matrix, Slot};

/// A matrix to read.
#[derive(Clone, Copy)]
pub struct Input<'a, T> {
    cells: &'a [T],
    pub matrix: Matrix<'a, T>,
}

impl<'a, T: Pod> Input<'a, T> {
    #[inline(always)]
    pub fn new(cells: &'a [T], width: u32, height: u32) -> Self {
        let matrix: Matrix<T> = Matrix::new(cells, width, height);
        Self { cells, matrix }
    }

    /// Whether every row starts at an address that divides by 16.
    #[inline(always)]
    pub fn is_aligned(self) -> bool {
        let row_bytes: usize = self.matrix.width() as usize * size_of::<T>();
        (self.cells.as_ptr().addr() | row_bytes).is_multiple_of(16)
    }

    /// Where `(x, y)` is, if that is inside the matrix.
    #[inline(always)]
    pub fn address(self, x: u32, y: u32) -> *const T {
        let index: u32 = y.wrapping_mul(self.matrix.width()).wrapping_add(x);
        self.cells.as_ptr().wrapping_add(index as usize)
    }

    /// `N` cells from `(x, y)` on, one by one. Beyond the edges they are zeros.
    #[inline(always)]
    pub fn gather<const N: usize>(self, x: u32, y: u32) -> [T; N] {
        from_fn(|i: usize| self.matrix.get(x + i as u32, y).unwrap_or(T::zeroed()))
    }
}

/// A matrix to write, for a kernel whose threads share it out in a way of their own.
#[derive(Clone, Copy)]
pub struct Output<'a> {
    cells: &'a [Slot<f32>],
    width: u32,
    height: u32,
}

impl<'a> Output<'a> {
    #[inline(always)]
    pub fn new(cells: &'a [Slot<f32>], width: u32, height: u32) -> Self {
        let area: usize = width as usize * height as usize;
        assert!(
            area == cells.len() && area < 1 << 31,
            "the output is not {width} by {height}"
        );
        Self {
            cells,
            width,
            height,
        }
    }

    /// Where this block's tile starts, if each has one of this size. No two blocks get the same.
    #[inline(always)]
    pub fn corner(self, width: usize, height: usize) -> (u32, u32) {
        let left: usize = thread::block_idx_x() as usize * width;
        let top: usize = thread::block_idx_y() as usize * height;
        assert!(
            left < self.width as usize && top < self.height as usize,
            "the grid has more blocks than the output has tiles"
        );
        (left as u32, top as u32)
    }

    /// Writes the floats of a `Vec2` or a `Vec4` from `(x, y)` on, but none beyond the edges.
    ///
    /// # Safety
    /// No other thread reaches these cells, and `x` divides by their number.
    #[inline(always)]
    pub unsafe fn set<V: Pod>(self, x: u32, y: u32, vector: V) {
        if (x >= self.width) | (y >= self.height) {
            return;
        }
        let start: *const Slot<f32> = self.cells.as_ptr();
        let index: usize = (y * self.width + x) as usize;
        let first: *mut f32 = start.wrapping_add(index).cast_mut().cast();
        if (start.addr() | (self.width as usize * 4)).is_multiple_of(size_of::<V>()) {
            // SAFETY: each row is whole, aligned vectors, and this one is the caller's.
            unsafe { first.cast::<V>().write(vector) };
            return;
        }
        let values: &[f32] = bytemuck::cast_slice(slice::from_ref(&vector));
        for (i, &value) in values.iter().enumerate() {
            if x + (i as u32) < self.width {
                // SAFETY: the cell is in the row, and is the caller's.
                unsafe { first.add(i).write(value) };
            }
        }
    }
}
