//! Finish: one warp should multiply `a`, which has 16 rows of `depth`, by `b`, which has `depth`
//! rows of 8. `depth` is a multiple of 8.
//!
//! A tensor core takes 8 steps of `depth` in one instruction. For that, each lane brings a few
//! cells of each matrix, and gets four of the sums. The table above `mma` says which. The cells of
//! `a` are done for you.

use core::arch::asm;

use cuda_std::{kernel, thread};
use warpwise_kit::Slot;

const WIDTH: usize = 8;

#[kernel]
pub unsafe fn fragments(a: &[f32], b: &[f32], product: &[Slot<f32>], depth: usize) {
    // A warp is 8 groups of 4 lanes.
    let group: usize = thread::thread_idx_x() as usize / 4;
    let member: usize = thread::thread_idx_x() as usize % 4;

    let mut sums: [f32; 4] = [0.0; 4];
    for step in 0..depth / 8 {
        let k: usize = 8 * step + 2 * member;
        let (upper, lower): (usize, usize) = (group * depth + k, (group + 8) * depth + k);
        let of_a: [u32; 2] = [pack(a[upper], a[upper + 1]), pack(a[lower], a[lower + 1])];
        // TODO: pack this lane's two cells of `b`.
        let of_b: u32 = pack(0.0, 0.0);
        // SAFETY: all 32 lanes go round this loop together.
        unsafe { mma(&mut sums, of_a, of_b) };
    }
    // TODO: write this lane's four sums to `product`, which has 16 rows of `WIDTH`.
}

/// Adds the product of 16 rows of 8 and 8 rows of 8 to 16 rows of 8 sums.
///
/// | a lane's       | are in the rows           | and in the columns        |
/// |----------------|---------------------------|---------------------------|
/// | `of_a`, `sums` | `group`, then `group + 8` | `2 * member` and the next |
/// | `of_b`         | `2 * member` and the next | `group`                   |
///
/// # Safety
/// All 32 lanes of the warp make this call together.
#[inline(always)]
unsafe fn mma(sums: &mut [f32; 4], of_a: [u32; 2], of_b: u32) {
    // SAFETY: the caller's promise.
    unsafe {
        asm!(
            "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 \
             {{{0}, {1}, {2}, {3}}}, {{{4}, {5}}}, {{{6}}}, {{{0}, {1}, {2}, {3}}};",
            inout(reg32) sums[0], inout(reg32) sums[1], inout(reg32) sums[2], inout(reg32) sums[3],
            in(reg32) of_a[0], in(reg32) of_a[1], in(reg32) of_b,
        );
    }
}

/// Two floats, rounded to 16 bits each, in one register.
fn pack(first: f32, second: f32) -> u32 {
    let half = |float: f32| {
        let bits: u16;
        // SAFETY: it converts one register to another.
        unsafe { asm!("cvt.rn.f16.f32 {}, {};", out(reg16) bits, in(reg32) float) };
        u32::from(bits)
    };
    half(first) | (half(second) << 16)
}
