use cuda_std::thread;

/// The barrier, C's `__syncthreads()`: waits for every thread of the block, then grants `request`.
///
/// | request | gives each thread |
/// |---|---|
/// | `array`, or `array.read()` to use it again | all cells, to read |
/// | `array.own()` | its own cell, to write |
/// | `array.split(at)` | its own cell if that is below `at`, and all from `at` on to read |
/// | `array.chunks(len)`, `array.interleaved(len)` | some cells in a row, to write |
/// | `array.atomics()` | all cells, as atomics |
/// | `reusable.reuse()` | the array, to fill again |
/// | `(first, second)`, or three or four | a view of each array, for one barrier |
///
/// A view borrows its array, so it ends before the array's next barrier. The build refuses a kernel
/// unless all threads of a block reach the barrier, with the same request.
#[inline(always)]
pub fn sync<R: Request>(request: R) -> R::View {
    thread::sync_threads();
    // SAFETY: that was the barrier.
    unsafe { request.grant() }
}

/// A view of shared memory that [`sync`] can grant.
#[diagnostic::on_unimplemented(
    message = "a barrier cannot give a view of `{Self}`",
    note = "fill a shared array first. For a barrier with no view, call `thread::sync_threads()`"
)]
pub trait Request: Sealed + Sized {
    /// What the barrier hands out.
    type View;

    /// # Safety
    /// The block has just passed a barrier.
    #[doc(hidden)]
    unsafe fn grant(self) -> Self::View;
}

pub trait Sealed {}

/// Makes its view only after the barrier. Before that, others may still be using the cells.
pub struct Then<F>(pub F);

impl<F> Sealed for Then<F> {}

impl<V, F: FnOnce() -> V> Request for Then<F> {
    type View = V;

    #[inline(always)]
    unsafe fn grant(self) -> V {
        self.0()
    }
}

macro_rules! several {
    ($($request:ident $place:tt),*) => {
        impl<$($request),*> Sealed for ($($request),*) {}

        impl<$($request: Request),*> Request for ($($request),*) {
            type View = ($($request::View),*);

            #[inline(always)]
            unsafe fn grant(self) -> Self::View {
                // SAFETY: one barrier serves them all.
                unsafe { ($(self.$place.grant()),*) }
            }
        }
    };
}

several!(A 0, B 1);
several!(A 0, B 1, C 2);
several!(A 0, B 1, C 2, D 3);
