//! In `tiled`, each multiplication takes two reads of shared memory. Here a thread has 8 rows by 8
//! columns of the product, in registers. It reads a number for each of its rows and one for each of
//! its columns, and multiplies every pair.

use core::array::from_fn;

use warpwise_kit::prelude::*;
use warpwise_kit::unrolled;

/// The threads along each side of a block. A thread's rows are this far apart, as are its columns.
pub const THREADS: usize = 16;
/// The rows that a thread has, and the columns.
const EACH: usize = 8;
pub const SIDE: usize = THREADS * EACH;
/// The terms that a step adds to each sum.
const STEP: usize = 16;

#[kernel(block = (THREADS, THREADS), launch_bounds(THREADS * THREADS, 2))]
pub fn matmul_registers(
    a: &[f32],
    b: &[f32],
    depth: u32,
    product: PerTile<f32, SIDE, SIDE>,
    a_tile: Shared<[[f32; STEP]; SIDE]>,
    // A warp fills parts of two rows at once, which the padding puts in different banks.
    b_tile: Shared<[[f32; SIDE + THREADS]; STEP]>,
) {
    let (width, height): (u32, u32) = product.size();
    let (left, top): (u32, u32) = product.corner();
    let a: Matrix<f32> = Matrix::new(a, depth, height);
    let b: Matrix<f32> = Matrix::new(b, width, depth);
    let mut a_tile: Reusable<_> = a_tile.reusable();
    let mut b_tile: Reusable<_> = b_tile.reusable();
    let row = |i: usize| thread::thread_idx_y() + (i * THREADS) as u32;
    let column = |j: usize| thread::thread_idx_x() + (j * THREADS) as u32;

    let mut sums: [[f32; EACH]; EACH] = [[0.0; EACH]; EACH];
    for start in (0..depth).step_by(STEP) {
        let (a_tile, b_tile): (Shared<_>, Shared<_>) = sync((a_tile.reuse(), b_tile.reuse()));
        let (a_tile, b_tile): (Matrix<f32>, Matrix<f32>) = sync((
            a_tile.fill_tile::<STEP>(|x: u32, y: u32| a.get(start + x, top + y).unwrap_or(0.0)),
            b_tile.fill_tile::<SIDE>(|x: u32, y: u32| b.get(left + x, start + y).unwrap_or(0.0)),
        ));
        for k in unrolled(0..STEP as u32) {
            let of_a: [f32; EACH] = from_fn(|i: usize| a_tile[(k, row(i))]);
            let of_b: [f32; EACH] = from_fn(|j: usize| b_tile[(column(j), k)]);
            add_products(&mut sums, of_a, of_b);
        }
    }
    product.along_rows(|x: u32, y: u32, cell: &mut f32| {
        *cell = sums[(y - top) as usize / THREADS][(x - left) as usize / THREADS];
    });
}

/// Adds `of_a[i] * of_b[j]` to each `sums[i][j]`.
#[inline(always)]
pub fn add_products<const ROWS: usize, const COLUMNS: usize>(
    sums: &mut [[f32; COLUMNS]; ROWS],
    of_a: [f32; ROWS],
    of_b: [f32; COLUMNS],
) {
    for i in unrolled(0..ROWS) {
        for j in unrolled(0..COLUMNS) {
            // To and fro, so that each multiplication shares a number with the one before.
            let j: usize = if i % 2 == 0 { j } else { COLUMNS - 1 - j };
            sums[i][j] += of_a[i] * of_b[j];
        }
    }
}
