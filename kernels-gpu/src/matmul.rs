//! The product of two matrices. Each cell of it is a row of `a` times a column of `b`, so every
//! number is needed many times over. The rungs differ in how often they fetch it.
//!
//! - `naive`: a thread for each cell. A warp goes down a column, so each lane reads its own row of `a`.
//! - `coalesced`: a warp goes along a row, so it reads one number of `a` and 32 neighbours of `b`.
//! - `tiled`: a block copies a square of each to shared memory, and uses every number 32 times.
//! - `registers`: a thread works out 64 cells, so that 16 reads serve 64 multiplications.
//! - `tuned`: reads are 16 bytes wide, and are on their way while the thread multiplies.
//!
//! `product` has `height` rows of `width`. `a` has `height` rows of `depth`, and `b` has `depth` rows
//! of `width`. Each kernel takes a block for every tile of `product`.

pub mod registers;
pub mod tuned;

use core::iter::{Zip, zip};

use warpwise_kit::prelude::*;

/// As wide as a warp.
pub const TILE: usize = 32;

#[kernel(block = (TILE, TILE))]
pub fn matmul_naive(a: &[f32], b: &[f32], depth: u32, product: PerTile<f32, TILE, TILE>) {
    let (width, height): (u32, u32) = product.size();
    let a: Matrix<f32> = Matrix::new(a, depth, height);
    let b: Matrix<f32> = Matrix::new(b, width, depth);
    product.down_columns(|x: u32, y: u32, cell: &mut f32| *cell = row_times_column(a, b, x, y));
}

#[kernel(block = (TILE, TILE))]
pub fn matmul_coalesced(a: &[f32], b: &[f32], depth: u32, product: PerTile<f32, TILE, TILE>) {
    let (width, height): (u32, u32) = product.size();
    let a: Matrix<f32> = Matrix::new(a, depth, height);
    let b: Matrix<f32> = Matrix::new(b, width, depth);
    product.along_rows(|x: u32, y: u32, cell: &mut f32| *cell = row_times_column(a, b, x, y));
}

/// Row `y` of `a` times column `x` of `b`.
fn row_times_column(a: Matrix<f32>, b: Matrix<f32>, x: u32, y: u32) -> f32 {
    let pairs: Zip<_, _> = zip(a.row(y), b.column(x));
    pairs.map(|(a, b): (f32, f32)| a * b).sum()
}

#[kernel(block = (TILE, TILE))]
pub fn matmul_tiled(
    a: &[f32],
    b: &[f32],
    depth: u32,
    product: PerTile<f32, TILE, TILE>,
    a_tile: Shared<[[f32; TILE]; TILE]>,
    b_tile: Shared<[[f32; TILE]; TILE]>,
) {
    let (width, height): (u32, u32) = product.size();
    let (left, top): (u32, u32) = product.corner();
    let a: Matrix<f32> = Matrix::new(a, depth, height);
    let b: Matrix<f32> = Matrix::new(b, width, depth);
    let mut a_tile: Reusable<_> = a_tile.reusable();
    let mut b_tile: Reusable<_> = b_tile.reusable();

    let mut sum: f32 = 0.0;
    for start in (0..depth).step_by(TILE) {
        // Nobody may still be reading the last tiles.
        let (a_tile, b_tile): (Shared<_>, Shared<_>) = sync((a_tile.reuse(), b_tile.reuse()));
        // Beyond the edges they hold zeros, which add nothing.
        let (a_tile, b_tile): (Matrix<f32>, Matrix<f32>) = sync((
            a_tile.fill_tile::<TILE>(|x: u32, y: u32| a.get(start + x, top + y).unwrap_or(0.0)),
            b_tile.fill_tile::<TILE>(|x: u32, y: u32| b.get(left + x, start + y).unwrap_or(0.0)),
        ));
        for k in 0..TILE as u32 {
            sum += a_tile[(k, thread::thread_idx_y())] * b_tile[(thread::thread_idx_x(), k)];
        }
    }
    product.along_rows(|_: u32, _: u32, cell: &mut f32| *cell = sum);
}
