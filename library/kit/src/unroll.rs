//! C's `#pragma unroll`. The linker finds each call, marks the loop that follows it, and inlines it.

/// 0 stands for all rounds. It is a macro because the comment must be in the function that is called.
macro_rules! ask {
    ($rounds:tt) => {
        #[cfg(target_os = "cuda")]
        // SAFETY: it is a comment.
        unsafe {
            core::arch::asm!("// Hint: unroll {}", const $rounds, options(nomem, nostack));
        }
    };
}

/// Has the compiler write out every round of a `for` loop: `for i in unrolled(0..64) { … }`.
///
/// An array stays in registers only if every loop over it is unrolled whole. Short loops are anyway.
/// This does nothing unless the number of rounds is known when the kernel is compiled.
#[cfg_attr(target_os = "cuda", inline(never))]
pub fn unrolled<I: IntoIterator>(rounds: I) -> I::IntoIter {
    ask!(0);
    rounds.into_iter()
}

/// Has the compiler write out `N` rounds of a `for` loop at a time: `for i in unrolled_by::<8, _>(0..n)`.
///
/// With an `N` of 1 the loop is left as it is.
#[cfg_attr(target_os = "cuda", inline(never))]
pub fn unrolled_by<const N: u32, I: IntoIterator>(rounds: I) -> I::IntoIter {
    const { assert!(N > 0, "a loop is unrolled by 1 or more") };
    ask!(N);
    rounds.into_iter()
}
