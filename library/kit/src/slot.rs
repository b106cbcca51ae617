use core::cell::UnsafeCell;

/// One value that many threads can reach and write: an element of an output or of shared memory.
///
/// A kernel takes `&[Slot<T>]` where none of the safe outputs fits. Indexing is bounds-checked as
/// for any slice; that no two threads collide is for the caller to show, so `get` and `set` are
/// `unsafe`.
#[derive(Debug)]
#[repr(transparent)]
pub struct Slot<T>(UnsafeCell<T>);

impl<T> Slot<T> {
    /// # Safety
    /// The slot has been written, and nothing else reaches it while the result is in use.
    #[doc(hidden)]
    #[inline(always)]
    #[expect(clippy::mut_from_ref, reason = "the caller vouches for it")]
    pub unsafe fn claim(&self) -> &mut T {
        // SAFETY: the caller's promise.
        unsafe { &mut *self.0.get() }
    }
}

impl<T: Copy> Slot<T> {
    /// Reads it.
    ///
    /// # Safety
    /// The slot has been written, and no other thread writes it between the barriers on either
    /// side of this read.
    #[inline(always)]
    pub unsafe fn get(&self) -> T {
        // SAFETY: the caller rules out a race.
        unsafe { self.0.get().read() }
    }

    /// Writes it.
    ///
    /// # Safety
    /// No other thread reads or writes the slot between the barriers on either side of this write.
    #[inline(always)]
    pub unsafe fn set(&self, value: T) {
        // SAFETY: the caller rules out a race.
        unsafe { self.0.get().write(value) }
    }
}

/// # Safety
/// As for [`Slot::claim`], for each of them.
#[inline(always)]
#[expect(clippy::mut_from_ref, reason = "the caller vouches for it")]
pub unsafe fn claim_all<T>(slots: &[Slot<T>]) -> &mut [T] {
    // SAFETY: a slot is an `UnsafeCell` of its value, and the caller vouches for the rest.
    unsafe { core::slice::from_raw_parts_mut(slots.as_ptr() as *mut T, slots.len()) }
}
