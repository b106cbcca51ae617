use cuda_std::gpu_only;

/// `1 / √x` in one instruction, at most two units off in its last place: C's `rsqrtf`.
#[gpu_only]
#[inline(always)]
pub fn rsqrt(x: f32) -> f32 {
    let root: f32;
    // SAFETY: the instruction touches no memory.
    unsafe {
        core::arch::asm!(
            "rsqrt.approx.f32 {}, {};",
            out(reg32) root,
            in(reg32) x,
            options(nostack, nomem, pure),
        );
    }
    root
}
