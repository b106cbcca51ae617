use core::cell::UnsafeCell;
use core::fmt;
use core::ops::Deref;

use bytemuck::Pod;

/// A `static` that the host fills between launches and kernels only read: C's `__constant__`.
/// [`#[constant]`](crate::prelude::constant) declares one.
///
/// Rust would take a plain `static` at its word and compile its initial zeros into the kernel.
#[repr(transparent)]
pub struct Constant<T>(UnsafeCell<T>);

// SAFETY: no thread of a kernel can write the value.
unsafe impl<T: Sync> Sync for Constant<T> {}

impl<T: Pod> Constant<T> {
    /// What it holds until the host writes it.
    pub const fn zeroed() -> Self {
        Self(UnsafeCell::new(bytemuck::zeroed()))
    }
}

impl<T> Deref for Constant<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: only the host writes the value, and not while a kernel runs.
        unsafe { &*self.0.get() }
    }
}

impl<T: fmt::Debug> fmt::Debug for Constant<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        T::fmt(self, f)
    }
}
