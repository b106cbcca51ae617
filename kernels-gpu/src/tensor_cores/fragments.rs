//! Halves, and how a warp holds the matrices of a tensor core's instruction. A lane's share of one
//! is called its fragment.

use bytemuck::{Pod, Zeroable};
use cuda_std::gpu_only;
use glam::Vec2;
use warpwise_kit::prelude::*;
use warpwise_kit::unrolled;

use crate::wide::Output;

/// The bits of a 16-bit float.
#[derive(Clone, Copy, Pod, Zeroable, DeviceCopy)]
#[repr(transparent)]
pub struct Half(pub u16);

impl Half {
    #[gpu_only]
    #[inline(always)]
    pub fn to_f32(self) -> f32 {
        let float: f32;
        // SAFETY: it converts one register to another.
        unsafe {
            core::arch::asm!("cvt.f32.f16 {}, {};", out(reg32) float, in(reg16) self.0, options(pure, nomem, nostack));
        }
        float
    }
}

/// A warp is 8 groups of 4 lanes. This is the lane's group, and which member of it the lane is.
#[inline(always)]
pub fn place_of_lane() -> (u32, u32) {
    let lane: u32 = (me() % LANES) as u32;
    (lane / 4, lane % 4)
}

/// The cell at `(x, y)` and the one to its right, in one register. Beyond the edges they are zeros.
#[inline(always)]
pub fn pair_across(matrix: Matrix<Half>, x: u32, y: u32) -> u32 {
    // In this order, NVIDIA's assembler starts more of `tiled`'s loads before its barrier.
    let right: Option<Half> = matrix.get(x + 1, y);
    pair(matrix.get(x, y), right)
}

/// The cell at `(x, y)` and the one below it.
#[inline(always)]
pub fn pair_down(matrix: Matrix<Half>, x: u32, y: u32) -> u32 {
    pair(matrix.get(x, y), matrix.get(x, y + 1))
}

#[inline(always)]
fn pair(low: Option<Half>, high: Option<Half>) -> u32 {
    let bits = |half: Option<Half>| u32::from(half.unwrap_or(Half(0)).0);
    bits(low) | bits(high) << 16
}

/// Adds the product of 16 rows of 8 and 8 rows of 8 to 16 rows of 8 sums.
///
/// | a lane's | are in the rows | and in the columns |
/// |---|---|---|
/// | `of_a`, `sums` | `group`, then `group + 8` | `2 * member` and the next |
/// | `of_b` | `2 * member` and the next | `group` |
///
/// # Safety
/// All 32 lanes of the warp make this call together.
#[gpu_only]
#[inline(always)]
pub unsafe fn mma(sums: &mut [f32; 4], of_a: [u32; 2], of_b: u32) {
    // SAFETY: the caller's promise.
    unsafe {
        core::arch::asm!(
            "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 \
             {{{0}, {1}, {2}, {3}}}, {{{4}, {5}}}, {{{6}}}, {{{0}, {1}, {2}, {3}}};",
            inout(reg32) sums[0], inout(reg32) sums[1], inout(reg32) sums[2], inout(reg32) sums[3],
            in(reg32) of_a[0], in(reg32) of_a[1], in(reg32) of_b,
            options(nomem, nostack),
        );
    }
}

/// Writes this lane's four of the 16 rows of 8 sums whose corner is `(left, top)`.
///
/// # Safety
/// Only this warp reaches those cells, and `left` is even.
#[inline(always)]
pub(super) unsafe fn store(product: Output, left: u32, top: u32, sums: [f32; 4]) {
    let (group, member): (u32, u32) = place_of_lane();
    let (x, y): (u32, u32) = (left + 2 * member, top + group);
    // SAFETY: each lane has cells of its own.
    unsafe {
        product.set(x, y, Vec2::new(sums[0], sums[1]));
        product.set(x, y + 8, Vec2::new(sums[2], sums[3]));
    }
}

/// `store` for a warp's sums of many instructions, which lie side by side.
///
/// # Safety
/// As for `store`.
#[inline(always)]
pub(super) unsafe fn store_all<const DOWN: usize, const ACROSS: usize>(
    product: Output,
    left: u32,
    top: u32,
    sums: &[[[f32; 4]; ACROSS]; DOWN],
) {
    for i in unrolled(0..DOWN) {
        for j in unrolled(0..ACROSS) {
            // SAFETY: the caller's promise.
            unsafe {
                store(
                    product,
                    left + 8 * j as u32,
                    top + 16 * i as u32,
                    sums[i][j],
                )
            };
        }
    }
}
