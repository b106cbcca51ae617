//! Shared memory that has been filled, and the views that a barrier can give of it.

use core::marker::PhantomData;
use core::slice::from_raw_parts_mut;

use bytemuck::Pod;

use super::barrier::{Sealed, Then};
use super::{Request, Upper};
use crate::place::me;
use crate::{Matrix, Updatable, proof};

/// An array in shared memory that the block has filled. Pass it, or one of its requests, to
/// [`sync`](crate::sync).
#[derive(Debug)]
#[must_use = "only `sync` gives a view of the cells"]
pub struct Filled<'a, T> {
    cells: *mut [T],
    array: PhantomData<&'a mut [T]>,
}

impl<'a, T: Pod> Filled<'a, T> {
    /// # Safety
    /// Each thread of the block makes one of these, and has no other way to `cells`. All of them are
    /// written before the next barrier.
    #[inline(always)]
    pub(super) unsafe fn new(cells: *mut [T]) -> Self {
        Self {
            cells,
            array: PhantomData,
        }
    }

    /// Asks for all cells, to read.
    #[inline(always)]
    pub fn read(&mut self) -> impl Request<View = &[T]> {
        // SAFETY: all threads only read, until the array's next barrier ends this borrow.
        self.then(|cells: *mut [T]| unsafe { &*cells })
    }

    /// Asks for the cell at [`me`], to write. A thread past the array's end has none.
    #[inline(always)]
    pub fn own(&mut self) -> impl Request<View = Option<&mut T>> {
        // SAFETY: no two threads have the same `me()`.
        self.then(|cells: *mut [T]| unsafe { own_cell(cells, true) })
    }

    /// Asks for both at once: threads below `at` get their own cell to write, and all get the cells
    /// from `at` on to read.
    #[inline(always)]
    pub fn split(&mut self, at: usize) -> impl Request<View = (Option<&mut T>, Upper<'_, T>)> {
        self.then(move |cells: *mut [T]| {
            proof::same_number(at);
            // SAFETY: all threads split at one place. Below it each has its own cell, and from it on
            // nobody writes.
            unsafe { (own_cell(cells, me() < at), Upper::new(cells, at)) }
        })
    }

    /// Asks for the `len` cells from `me() * len` on, to write. Near the array's end there are
    /// fewer, and past it none.
    ///
    /// # Panics
    /// If `len` is 2²² or more, which no shared memory has room for.
    #[inline(always)]
    pub fn chunks(&mut self, len: usize) -> impl Request<View = Option<&mut [T]>> {
        self.then(move |cells: *mut [T]| {
            proof::same_number(len);
            // So that the product fits in 32 bits.
            assert!(
                len < 1 << 22,
                "no shared array has room for a chunk of {len} cells"
            );
            // SAFETY: all threads use one length, so their chunks lie end to end.
            unsafe { chunk(cells, me() as u32 * len as u32, len as u32) }
        })
    }

    /// As [`chunks`](Self::chunks), but each goes to the thread at whose own cell it starts: those
    /// whose `me()` is a multiple of `len`. The threads between them get none.
    #[inline(always)]
    pub fn interleaved(&mut self, len: usize) -> impl Request<View = Option<&mut [T]>> {
        self.then(move |cells: *mut [T]| {
            proof::same_number(len);
            let len: u32 = len.try_into().unwrap_or(u32::MAX);
            match (me() as u32).is_multiple_of(len) {
                // SAFETY: all threads use one length, so their chunks lie end to end.
                true => unsafe { chunk(cells, me() as u32, len) },
                false => None,
            }
        })
    }

    /// Asks for all cells as atomics, such as `AtomicU32` for an array of `u32`.
    #[inline(always)]
    pub fn atomics<'v, A: Updatable<Plain = T> + 'v>(&'v mut self) -> impl Request<View = &'v [A]> {
        // SAFETY: an `A` is laid out as a `T`, and all threads use only that until the next barrier.
        self.then(|cells: *mut [T]| unsafe { &*(cells as *const [A]) })
    }

    /// `view` runs after a barrier at which all threads made this request, of this array.
    #[inline(always)]
    fn then<V>(&mut self, view: impl FnOnce(*mut [T]) -> V) -> impl Request<View = V> {
        let cells: *mut [T] = self.cells;
        Then(move || {
            proof::same_array(cells);
            view(cells)
        })
    }
}

/// # Safety
/// If it `is_wanted` and exists, the cell at `me()` is the caller's alone during `'v`.
#[inline(always)]
unsafe fn own_cell<'v, T>(cells: *mut [T], is_wanted: bool) -> Option<&'v mut T> {
    // SAFETY: the caller's promise.
    (is_wanted & (me() < cells.len())).then(|| unsafe { &mut *cells.cast::<T>().add(me()) })
}

/// # Safety
/// Those of the `len` cells from `start` on that exist are the caller's alone during `'v`.
#[inline(always)]
unsafe fn chunk<'v, T>(cells: *mut [T], start: u32, len: u32) -> Option<&'v mut [T]> {
    if start >= cells.len() as u32 {
        return None;
    }
    let len: u32 = len.min(cells.len() as u32 - start);
    // SAFETY: they are within `cells`, and the caller vouches for the rest.
    Some(unsafe { from_raw_parts_mut(cells.cast::<T>().add(start as usize), len as usize) })
}

impl<T> Sealed for Filled<'_, T> {}

/// The array itself asks for all cells, to read from then on.
impl<'a, T: Pod> Request for Filled<'a, T> {
    type View = &'a [T];

    #[inline(always)]
    unsafe fn grant(self) -> &'a [T] {
        proof::same_array(self.cells);
        // SAFETY: all threads have given up the means to write.
        unsafe { &*self.cells }
    }
}

/// Rows in shared memory that the block has filled. [`sync`](crate::sync) makes a [`Matrix`] of them.
#[derive(Debug)]
#[must_use = "only `sync` gives a view of the cells"]
pub struct FilledTile<'a, T> {
    cells: Filled<'a, T>,
    width: u32,
    pitch: u32,
    height: u32,
}

impl<'a, T: Pod> FilledTile<'a, T> {
    /// # Safety
    /// All threads of the block pass the same rows, which are not empty and lie within `cells`.
    #[inline(always)]
    pub(super) unsafe fn new(cells: Filled<'a, T>, [width, height]: [u32; 2], pitch: u32) -> Self {
        Self {
            cells,
            width,
            pitch,
            height,
        }
    }
}

impl<T> Sealed for FilledTile<'_, T> {}

impl<'a, T: Pod> Request for FilledTile<'a, T> {
    type View = Matrix<'a, T>;

    #[inline(always)]
    unsafe fn grant(self) -> Matrix<'a, T> {
        let cells: *mut [T] = self.cells.cells;
        proof::same_array(cells);
        // SAFETY: all threads have given up the means to write, and the matrix leaves out the padding.
        unsafe { Matrix::with_pitch(cells.cast(), self.width, self.height, self.pitch) }
    }
}
