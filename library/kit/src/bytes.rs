use cuda_std::gpu_only;

/// Byte `place` of `word`, counted from the lowest: C's `__byte_perm(word, 0, 0x4440 + place)`.
/// It takes one instruction, where a shift and a mask take two.
#[gpu_only]
#[inline(always)]
pub fn byte_of(word: u32, place: u32) -> usize {
    let byte: u32;
    // SAFETY: the instruction touches no memory. Its selector takes one byte of `word` and fills
    // the other three from 0, so the result is below 256.
    unsafe {
        core::arch::asm!(
            "prmt.b32 {}, {}, 0, {};",
            out(reg32) byte,
            in(reg32) word,
            in(reg32) 0x4440 + place % 4,
            options(nostack, nomem, pure),
        );
        core::hint::assert_unchecked(byte < 256);
    }
    byte as usize
}
