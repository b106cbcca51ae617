use core::marker::PhantomData;

use super::barrier::Then;
use super::blank::Array;
use super::{Request, Shared};
use crate::proof;

/// An array in shared memory that is filled again and again, as in a loop over tiles.
///
/// ```
/// # use warpwise_kit::prelude::*;
/// /// Each thread counts the values that are smaller than its own.
/// #[kernel(same_len(values, ranks))]
/// pub fn rank(values: &[f32], ranks: PerThread<u32>, batch: Shared<[f32; 256]>) {
///     let mine: f32 = values.get(global_id()).copied().unwrap_or(0.0);
///     let (mut batch, mut smaller) = (batch.reusable(), 0);
///     for some in values.chunks(256) {
///         let copies = sync(batch.reuse()).fill(some.len(), |i| some[i]);
///         smaller += sync(copies).iter().filter(|&&other| other < mine).count();
///     }
///     if let Some(rank) = ranks.own() {
///         *rank = smaller as u32;
///     }
/// }
/// ```
#[derive(Debug)]
pub struct Reusable<'a, A: Array + ?Sized> {
    cells: *mut [A::Cell],
    array: PhantomData<&'a mut A>,
}

impl<'a, A: Array + ?Sized> Shared<'a, A> {
    /// Gives up filling it once with no barrier, for filling it any number of times with one.
    #[inline(always)]
    pub fn reusable(self) -> Reusable<'a, A> {
        Reusable {
            cells: self.cells,
            array: PhantomData,
        }
    }
}

impl<A: Array + ?Sized> Reusable<'_, A> {
    /// Asks for the array, to fill it. The barrier keeps a fast thread from writing over cells that a
    /// slow one still reads.
    #[inline(always)]
    pub fn reuse(&mut self) -> impl Request<View = Shared<'_, A>> {
        let cells: *mut [A::Cell] = self.cells;
        Then(move || {
            proof::same_array(cells);
            Shared::over(cells)
        })
    }
}
