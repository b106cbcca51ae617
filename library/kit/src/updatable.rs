use core::sync::atomic::{AtomicI32, AtomicI64, AtomicU32, AtomicU64, AtomicUsize};

use bytemuck::Pod;
use cuda_std::atomic::{AtomicF32, AtomicF64};

use crate::Slot;

/// What many threads may reach and change at once: the atomics of 32 and 64 bits, and [`Slot`].
///
/// # Safety
/// The type has the size and the values of `Plain`, all inside an `UnsafeCell`, and needs no more
/// alignment on a GPU. None of its safe methods can race.
pub unsafe trait Updatable {
    /// What the host, or a thread that has it to itself, sees in its place.
    type Plain: Pod;
}

macro_rules! atomics {
    ($($atomic:ty = $plain:ty),*) => {$(
        // SAFETY: an atomic is an `UnsafeCell` of its number, which a GPU aligns to its size.
        unsafe impl Updatable for $atomic {
            type Plain = $plain;
        }
    )*};
}

atomics!(AtomicU32 = u32, AtomicI32 = i32, AtomicF32 = f32);
atomics!(AtomicU64 = u64, AtomicI64 = i64, AtomicF64 = f64);
atomics!(AtomicUsize = usize);

// SAFETY: a slot is an `UnsafeCell`, and only `unsafe` methods reach into it.
unsafe impl<T: Pod> Updatable for Slot<T> {
    type Plain = T;
}
