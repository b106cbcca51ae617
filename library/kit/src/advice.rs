//! Whoever comes from C first tries `cells[i]`. Nothing implements these traits, so that still does
//! not compile, but the error says what to write instead.

use core::ops::{Index, IndexMut};

use crate::{Filled, GridStride, PerBlock, PerPixel, PerThread, Shared};

#[diagnostic::on_unimplemented(
    message = "shared memory has no index until it is filled",
    label = "nothing has been written here yet",
    note = "`fill_own(value)` writes this thread's cell, and `sync` then gives a view of them all"
)]
pub trait BeforeFilling {}

#[diagnostic::on_unimplemented(
    message = "the only way to shared memory is through a barrier",
    label = "another thread may still be writing this cell",
    note = "`sync(cells)` waits for the block and gives all cells to read. To write, see `own` and `split`"
)]
pub trait BeforeTheBarrier {}

#[diagnostic::on_unimplemented(
    message = "an output has no index",
    label = "this element may be another thread's",
    note = "`own()` gives a thread what is its own. To read the rest, pass it to a later launch"
)]
pub trait IntoAnOutput {}

macro_rules! advise {
    ($($advice:ident: $type:ty => $cell:ty $(where $array:ident)?;)*) => {$(
        #[doc(hidden)]
        impl<T $(: crate::shared::$array + ?Sized)?, I: $advice> Index<I> for $type {
            type Output = $cell;

            fn index(&self, _: I) -> &$cell {
                unreachable!()
            }
        }

        #[doc(hidden)]
        impl<T $(: crate::shared::$array + ?Sized)?, I: $advice> IndexMut<I> for $type {
            fn index_mut(&mut self, _: I) -> &mut $cell {
                unreachable!()
            }
        }
    )*};
}

advise! {
    BeforeFilling: Shared<'_, T> => T::Cell where Array;
    BeforeTheBarrier: Filled<'_, T> => T;
    IntoAnOutput: PerThread<'_, T> => T;
    IntoAnOutput: GridStride<'_, T> => T;
    IntoAnOutput: PerBlock<'_, T> => T;
    IntoAnOutput: PerPixel<'_, T> => T;
}
