//! Maths that takes one instruction, and may be wrong in its last bit. The exact forms take some ten
//! and a branch. A subnormal number counts as 0.

use cuda_std::gpu_only;

/// NaN for a negative `x`.
#[gpu_only]
#[inline(always)]
pub fn sqrt(x: f32) -> f32 {
    let root: u32;
    // SAFETY: the instruction touches no memory.
    unsafe {
        core::arch::asm!(
            "sqrt.approx.ftz.f32 {}, {};",
            out(reg32) root,
            in(reg32) x.to_bits(),
            options(nostack, nomem, pure),
        );
    }
    f32::from_bits(root)
}

/// `1.0 / x`.
#[gpu_only]
#[inline(always)]
pub fn reciprocal(x: f32) -> f32 {
    let reciprocal: u32;
    // SAFETY: the instruction touches no memory.
    unsafe {
        core::arch::asm!(
            "rcp.approx.ftz.f32 {}, {};",
            out(reg32) reciprocal,
            in(reg32) x.to_bits(),
            options(nostack, nomem, pure),
        );
    }
    f32::from_bits(reciprocal)
}
