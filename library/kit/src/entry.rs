//! What a kernel's entry makes of its raw parameters.

#![allow(missing_docs, reason = "it is not public")]

use bytemuck::CheckedBitPattern;

use crate::warp::Warp;

/// For no longer than the launch.
#[inline(always)]
pub fn lend<'a, T: ?Sized>(_launch: &'a (), memory: &'a T) -> &'a T {
    memory
}

/// The host may know variants of an enum that this build does not. Plain data needs no check.
#[inline(always)]
pub fn checked<T: CheckedBitPattern>(bits: T::Bits) -> T {
    assert!(
        T::is_valid_bit_pattern(&bits),
        "an argument is no value of its type"
    );
    // SAFETY: `T` is laid out as its bits, and these are valid.
    unsafe { core::mem::transmute_copy(&bits) }
}

/// # Safety
/// Blocks are whole warps, and the kernel is held to the proof.
#[inline(always)]
pub unsafe fn whole_warp(_launch: &()) -> Warp<'_> {
    // SAFETY: the caller's promise.
    unsafe { Warp::of_lanes(u32::MAX) }
}
