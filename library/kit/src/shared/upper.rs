use core::marker::PhantomData;

/// The cells of an array from a split point on, to read. They keep their indices.
#[derive(Clone, Copy, Debug)]
pub struct Upper<'a, T> {
    cells: *const [T],
    start: usize,
    borrow: PhantomData<&'a [T]>,
}

impl<'a, T> Upper<'a, T> {
    /// # Safety
    /// The cells from `start` on have been written, and nobody writes them during `'a`.
    #[inline(always)]
    pub(super) unsafe fn new(cells: *const [T], start: usize) -> Self {
        Self {
            cells,
            start,
            borrow: PhantomData,
        }
    }

    /// `None` below the split point, and past the array's end.
    #[inline(always)]
    pub fn get(&self, index: usize) -> Option<&'a T> {
        if index < self.start || index >= self.cells.len() {
            return None;
        }
        // SAFETY: it is one of the cells that nobody writes.
        Some(unsafe { &*self.cells.cast::<T>().add(index) })
    }
}
