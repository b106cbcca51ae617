//! Maths that takes one instruction, and may be wrong in its last bit or two. The exact forms take some
//! ten and a branch, or more. A subnormal number counts as 0.

use cuda_std::gpu_only;

/// Defines functions of one float that are one instruction each.
macro_rules! instructions {
    ($($(#[$doc:meta])* $name:ident = $ptx:literal;)*) => {$(
        $(#[$doc])*
        #[gpu_only]
        #[inline(always)]
        pub fn $name(x: f32) -> f32 {
            let result: u32;
            // SAFETY: the instruction touches no memory.
            unsafe {
                core::arch::asm!(
                    concat!($ptx, ".approx.ftz.f32 {}, {};"),
                    out(reg32) result,
                    in(reg32) x.to_bits(),
                    options(nostack, nomem, pure),
                );
            }
            f32::from_bits(result)
        }
    )*};
}

instructions! {
    /// NaN for a negative `x`.
    sqrt = "sqrt";
    /// `1.0 / x`.
    reciprocal = "rcp";
    /// 2 to the power of `x`.
    exp2 = "ex2";
}
