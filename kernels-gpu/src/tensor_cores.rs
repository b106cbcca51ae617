//! The matrix product again, of 16-bit floats with 32-bit sums. A tensor core multiplies two small
//! matrices in one instruction, for which each lane of a warp holds a few of their cells.
//!
//! - `half`: `matmul`'s `coalesced` on halves, with no tensor cores.
//! - `mma`: a warp works out 16 by 8 cells, with 1,024 multiplications an instruction.
//! - `tiled`: a block copies tiles to shared memory, and a warp works out 64 by 32 cells.
//! - `tuned`: copies run by themselves, and one instruction reads 16 by 16 cells. It needs sm_80.
//!
//! `product` has `height` rows of `width`. `a` has `height` rows of `depth`, and `b` has `depth` rows
//! of `width`. Each kernel takes a block for every tile of `product`.

pub mod fragments;
mod pipeline;
pub mod tiled;
pub mod tuned;

use core::iter::zip;

use warpwise_kit::Slot;
use warpwise_kit::prelude::*;

use crate::wide::Output;
use fragments::{Half, mma, pair_across, pair_down, place_of_lane, store};

/// As wide as a warp.
pub const TILE: usize = 32;

#[kernel(block = (TILE, TILE))]
pub fn tensor_half(a: &[Half], b: &[Half], depth: u32, product: PerTile<f32, TILE, TILE>) {
    let (width, height): (u32, u32) = product.size();
    let a: Matrix<Half> = Matrix::new(a, depth, height);
    let b: Matrix<Half> = Matrix::new(b, width, depth);
    product.along_rows(|x: u32, y: u32, cell: &mut f32| {
        *cell = zip(a.row(y), b.column(x))
            .map(|(a, b): (Half, Half)| a.to_f32() * b.to_f32())
            .sum();
    });
}

/// A block is one warp, for 16 rows of 8.
#[kernel(block = LANES, dimensions = 2)]
pub fn tensor_mma(
    a: &[Half],
    b: &[Half],
    depth: u32,
    product: &[Slot<f32>],
    width: u32,
    height: u32,
) {
    let a: Matrix<Half> = Matrix::new(a, depth, height);
    let b: Matrix<Half> = Matrix::new(b, width, depth);
    let product: Output = Output::new(product, width, height);
    let (left, top): (u32, u32) = product.corner(8, 16);
    let (group, member): (u32, u32) = place_of_lane();

    let mut sums: [f32; 4] = [0.0; 4];
    for start in (0..depth).step_by(8) {
        let k: u32 = start + 2 * member;
        let of_a: [u32; 2] = [
            pair_across(a, k, top + group),
            pair_across(a, k, top + group + 8),
        ];
        let of_b: u32 = pair_down(b, left + group, k);
        // SAFETY: all lanes go round this loop together.
        unsafe { mma(&mut sums, of_a, of_b) };
    }
    // SAFETY: each warp has a tile of its own.
    unsafe { store(product, left, top, sums) };
}
