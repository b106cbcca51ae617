//! A tensor core multiplies far faster than global memory can feed it. So a block copies tiles to
//! shared memory, and a warp uses each fragment that it reads from there for four instructions.

use core::array::from_fn;

use warpwise_kit::prelude::*;
use warpwise_kit::{Slot, unrolled};

use super::fragments::{Half, mma, pair_across, pair_down, place_of_lane, store_all};
use crate::wide::Output;

/// A block's part of the product is a square.
pub const SIDE: usize = 128;
/// They lie 2 down and 4 across.
pub const WARPS: usize = 8;
/// A warp's part, in instructions of 16 rows by 8 columns.
const DOWN: usize = 4;
const ACROSS: usize = 4;
/// The pairs of terms that a step adds to each sum.
const PAIRS: usize = 32;

/// The tiles hold pairs of halves. Their padding gives each lane of a fragment a bank of its own.
#[kernel(block = (LANES, WARPS), launch_bounds(LANES * WARPS, 2))]
pub fn tensor_tiled(
    a: &[Half],
    b: &[Half],
    depth: u32,
    product: &[Slot<f32>],
    width: u32,
    height: u32,
    a_tile: Shared<[[u32; PAIRS + 4]; SIDE]>,
    b_tile: Shared<[[u32; SIDE + 8]; PAIRS]>,
) {
    let a: Matrix<Half> = Matrix::new(a, depth, height);
    let b: Matrix<Half> = Matrix::new(b, width, depth);
    let product: Output = Output::new(product, width, height);
    let (left, top): (u32, u32) = product.corner(SIDE, SIDE);
    let mut a_tile: Reusable<_> = a_tile.reusable();
    let mut b_tile: Reusable<_> = b_tile.reusable();
    let warp_left: u32 = thread::thread_idx_y() % 4 * 8 * ACROSS as u32;
    let warp_top: u32 = thread::thread_idx_y() / 4 * 16 * DOWN as u32;
    let (group, member): (u32, u32) = place_of_lane();
    let row = |i: usize| warp_top + 16 * i as u32 + group;
    let column = |j: usize| warp_left + 8 * j as u32 + group;

    let mut sums: [[[f32; 4]; ACROSS]; DOWN] = [[[0.0; 4]; ACROSS]; DOWN];
    for start in (0..depth).step_by(2 * PAIRS) {
        let (a_tile, b_tile): (Shared<_>, Shared<_>) = sync((a_tile.reuse(), b_tile.reuse()));
        let (a_tile, b_tile): (Matrix<u32>, Matrix<u32>) = sync((
            a_tile.fill_tile::<PAIRS>(|x: u32, y: u32| pair_across(a, start + 2 * x, top + y)),
            b_tile.fill_tile::<SIDE>(|x: u32, y: u32| pair_down(b, left + x, start + 2 * y)),
        ));
        for slice in unrolled(0..PAIRS as u32 / 4) {
            let k: u32 = 4 * slice + member;
            let of_b: [u32; ACROSS] = from_fn(|j: usize| b_tile[(column(j), k)]);
            for (i, sums) in unrolled(sums.iter_mut().enumerate()) {
                let of_a: [u32; 2] = [a_tile[(k, row(i))], a_tile[(k, row(i) + 8)]];
                for j in unrolled(0..ACROSS) {
                    // SAFETY: all lanes go round these loops together.
                    unsafe { mma(&mut sums[j], of_a, of_b[j]) };
                }
            }
        }
    }
    // SAFETY: each warp has a part of its own.
    unsafe { store_all(product, left + warp_left, top + warp_top, &sums) };
}
