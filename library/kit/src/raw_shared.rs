use core::sync::atomic::AtomicU32;

use bytemuck::Pod;
use cuda_std::shared::dynamic_shared_mem;

use crate::Slot;

/// An array in shared memory, one copy a block: `shared!(Slot<f32>; 256)` is C's
/// `__shared__ float name[256]`. As in C, it starts out holding anything.
///
/// It is for `unsafe` kernels. The build refuses it in a safe one, which takes a
/// [`Shared`](crate::Shared).
///
/// # Safety
/// Write each element before any thread reads it. That holds for atomics too, although their `load`
/// and `fetch_add` need no `unsafe`: the kernel's own `unsafe` answers for it.
#[macro_export]
macro_rules! shared {
    ($element:ty; $len:expr) => {{
        let first = $crate::raw_shared_array![$element; $len];
        // SAFETY: `shared_array!` reserves `$len` elements for as long as the block runs.
        unsafe { $crate::as_shared_array::<$element, { $len }>(first) }
    }};
}

/// What shared memory can hold.
///
/// # Safety
/// Any bits are a value of the type, and it can be written through a shared reference.
pub unsafe trait Shareable {}

// SAFETY: a slot is an `UnsafeCell`, and any bits are a value of a `Pod` type.
unsafe impl<T: Pod> Shareable for Slot<T> {}
// SAFETY: an atomic is an `UnsafeCell` of an integer.
unsafe impl Shareable for AtomicU32 {}
// SAFETY: an array is nothing but its elements.
unsafe impl<T: Shareable, const N: usize> Shareable for [T; N] {}

/// # Safety
/// `first` points at `N` elements that last as long as the block runs.
#[doc(hidden)]
#[inline(always)]
pub unsafe fn as_shared_array<T: Shareable, const N: usize>(first: *mut T) -> &'static [T; N] {
    // SAFETY: the caller vouches for the memory, and `Shareable` for what it holds.
    unsafe { &*first.cast() }
}

/// `len` elements of the shared memory whose size the launch gave, from byte `offset` on:
/// C's `extern __shared__`.
///
/// # Safety
/// The launch reserved these bytes, and `offset` is a multiple of the alignment of `T`.
#[inline(always)]
pub unsafe fn dynamic_shared<T: Shareable>(offset: usize, len: usize) -> &'static [T] {
    // SAFETY: the caller vouches for the memory, and `Shareable` for what it holds.
    unsafe { core::slice::from_raw_parts(dynamic_shared_mem::<u8>().add(offset).cast(), len) }
}
