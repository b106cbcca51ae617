//! Outputs that are a line of elements.

use core::iter;

use bytemuck::Pod;

use crate::place::{me, my_block};
use crate::stride::grid_threads;
use crate::{Slot, global_id};

/// An output with a thread for each element. A launch with too few threads is refused.
///
/// The host passes `&mut buffer`. The launch must be 1-D.
#[derive(Debug)]
pub struct PerThread<'a, T>(&'a [Slot<T>]);

impl<'a, T: Pod> PerThread<'a, T> {
    /// # Safety
    /// The launch is 1-D. Each of its threads makes one of these, and has no other way to `elements`.
    #[doc(hidden)]
    #[inline(always)]
    pub unsafe fn new(elements: &'a [Slot<T>]) -> Self {
        Self(elements)
    }

    /// The element at [`global_id`]. A grid is whole blocks, so its last threads may have none.
    #[inline(always)]
    pub fn own(self) -> Option<&'a mut T> {
        // SAFETY: no two threads have the same global id, and `self` is used up.
        (self.0.get(global_id())).map(|slot: &Slot<T>| unsafe { slot.claim() })
    }

    /// The elements of the whole output.
    #[inline(always)]
    #[expect(clippy::len_without_is_empty, reason = "`own` tells a thread that")]
    pub fn len(&self) -> usize {
        self.0.len()
    }
}

/// An output that a grid of any size steps through together, several elements a thread.
///
/// The host passes `&mut buffer`. The launch must be 1-D.
#[derive(Debug)]
pub struct GridStride<'a, T>(&'a [Slot<T>]);

impl<'a, T: Pod> GridStride<'a, T> {
    /// # Safety
    /// As for [`PerThread::new`].
    #[doc(hidden)]
    #[inline(always)]
    pub unsafe fn new(elements: &'a [Slot<T>]) -> Self {
        Self(elements)
    }

    /// Each index of [`grid_stride`](crate::grid_stride), with its element.
    #[inline(always)]
    pub fn own(self) -> impl Iterator<Item = (usize, &'a mut T)> {
        let (mut next, step): (usize, usize) = (global_id(), grid_threads());
        iter::from_fn(move || {
            // It stops here at the end, so `next` never wraps round.
            let (i, slot): (usize, &Slot<T>) = (next, self.0.get(next)?);
            next += step;
            // SAFETY: no index comes twice, to one thread or to two, and `self` is used up.
            Some((i, unsafe { slot.claim() }))
        })
    }

    /// The elements of the whole output.
    #[inline(always)]
    #[expect(clippy::len_without_is_empty, reason = "`own` tells a thread that")]
    pub fn len(&self) -> usize {
        self.0.len()
    }
}

/// An output with one element for each block, row by row. Any other length is refused.
///
/// The host passes `&mut buffer`.
#[derive(Debug)]
pub struct PerBlock<'a, T>(&'a [Slot<T>]);

impl<'a, T: Pod> PerBlock<'a, T> {
    /// # Safety
    /// There is an element for each block. Each thread makes one of these, and has no other way to
    /// `elements`.
    #[doc(hidden)]
    #[inline(always)]
    pub unsafe fn new(elements: &'a [Slot<T>]) -> Self {
        Self(elements)
    }

    /// The block's element for its thread 0, and `None` for the others.
    #[inline(always)]
    pub fn own(self) -> Option<&'a mut T> {
        // SAFETY: every block has an element and one thread 0, and `self` is used up.
        (me() == 0).then(|| unsafe { self.0.get_unchecked(my_block()).claim() })
    }
}
