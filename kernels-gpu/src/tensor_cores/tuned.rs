//! `tiled` spends most of its instructions on carrying halves, and waits for each load.
//!
//! - `cp.async` copies 16 bytes from global to shared memory while the thread goes on. Shared memory
//!   holds the tiles of several steps, so the copies start long before they are needed.
//! - `ldmatrix` reads the fragments of 16 by 16 halves in one instruction.
//! - A warp has 64 by 64 sums, and reads its next fragments while it multiplies the last.

use core::array::from_fn;
use core::mem;

use glam::{Vec2, Vec4};
use warpwise_kit::prelude::*;
use warpwise_kit::{Slot, unrolled};

use super::fragments::{Half, place_of_lane};
use super::pipeline::{
    CHUNK, end_batch, mma_16, read_squares, shared_start, start_copy, wait_for_all_but, write_chunk,
};
use crate::wide::{Input, Output};

/// A warp's part of the product, in squares of 16 by 16.
const DOWN: usize = 4;
const ACROSS: usize = 4;
/// How a block's warps lie.
const WARPS_DOWN: usize = 4;
const WARPS_ACROSS: usize = 2;
/// The terms that a step adds to each sum.
const STEP: usize = 32;
/// The steps whose tiles are in shared memory, or on their way there.
const STAGES: usize = 4;
/// The blocks that share a multiprocessor.
const RESIDENT: usize = 1;

pub const THREADS: usize = WARPS_DOWN * WARPS_ACROSS * LANES;
/// A block's part of the product.
pub const HEIGHT: usize = WARPS_DOWN * DOWN * 16;
pub const WIDTH: usize = WARPS_ACROSS * ACROSS * 16;
/// No GPU from sm_80 on gives a block less than 99 KiB.
pub const SHARED_BYTES: usize = STAGES * (TileOfA::BYTES + TileOfB::BYTES);

type TileOfA = Tile<STEP, HEIGHT>;
type TileOfB = Tile<WIDTH, STEP>;
type Sums = [[[f32; 4]; 2 * ACROSS]; DOWN];
/// The fragments for 16 terms: of each square down `a`, and of each across `b`.
type Factors = ([[u32; 4]; DOWN], [[u32; 4]; ACROSS]);

/// # Safety
/// The launch gives each block `SHARED_BYTES` of shared memory.
#[kernel(block = THREADS, dimensions = 2, launch_bounds(THREADS, RESIDENT), architecture = 80)]
pub unsafe fn tensor_tuned(
    a: &[Half],
    b: &[Half],
    depth: u32,
    product: &[Slot<f32>],
    width: u32,
    height: u32,
    warp: Warp,
) {
    let a: Input<Half> = Input::new(a, depth, height);
    let b: Input<Half> = Input::new(b, width, depth);
    let product: Output = Output::new(product, width, height);
    let (left, top): (u32, u32) = product.corner(WIDTH, HEIGHT);
    let (warp_left, warp_top): (u32, u32) = corner_of_warp();
    // SAFETY: the whole block takes the same way, and each warp has a part of the product to itself.
    unsafe {
        let sums: Sums = match a.is_aligned() && b.is_aligned() {
            true => multiply::<true>(a, b, left, top),
            false => multiply::<false>(a, b, left, top),
        };
        store_as_quads(product, left + warp_left, top + warp_top, &sums, warp);
    }
}

/// Within the block's part.
#[inline(always)]
fn corner_of_warp() -> (u32, u32) {
    let warp: usize = me() / LANES;
    (
        (warp % WARPS_ACROSS * ACROSS * 16) as u32,
        (warp / WARPS_ACROSS * DOWN * 16) as u32,
    )
}

/// # Safety
/// The whole block is here, with its shared memory. With `ALIGNED`, both matrices are.
#[inline(always)]
unsafe fn multiply<const ALIGNED: bool>(
    a: Input<Half>,
    b: Input<Half>,
    left: u32,
    top: u32,
) -> Sums {
    let mut sums: Sums = [[[0.0; 4]; 2 * ACROSS]; DOWN];
    // SAFETY: a step's tiles are read after a wait for their copies and then a barrier. They are filled
    // again only after the barrier that follows their last read.
    unsafe {
        for step in unrolled(0..STAGES as u32) {
            request::<ALIGNED>(a, b, left, top, step);
        }
        wait_for_all_but::<{ STAGES - 1 }>();
        thread::sync_threads();
        let mut now: Factors = factors(0, 0);
        for step in 0..a.matrix.width().div_ceil(STEP as u32) {
            for slice in unrolled(1..STEP as u32 / 16) {
                add_products(&mut sums, mem::replace(&mut now, factors(step, 16 * slice)));
            }
            wait_for_all_but::<{ STAGES - 2 }>();
            thread::sync_threads();
            let last: Factors = mem::replace(&mut now, factors(step + 1, 0));
            request::<ALIGNED>(a, b, left, top, step + STAGES as u32);
            add_products(&mut sums, last);
        }
        wait_for_all_but::<0>();
    }
    sums
}

/// Steps take the places in shared memory in turn.
#[inline(always)]
fn tiles_of(step: u32) -> (TileOfA, TileOfB) {
    let start: u32 = shared_start() + step % STAGES as u32 * (SHARED_BYTES / STAGES) as u32;
    (Tile(start), Tile(start + TileOfA::BYTES as u32))
}

/// Starts this thread's copies for a step, as one batch. Steps past the last get zeros.
///
/// # Safety
/// As for `Tile::fill`.
#[inline(always)]
unsafe fn request<const ALIGNED: bool>(
    a: Input<Half>,
    b: Input<Half>,
    left: u32,
    top: u32,
    step: u32,
) {
    let (a_tile, b_tile): (TileOfA, TileOfB) = tiles_of(step);
    // SAFETY: the caller's promise.
    unsafe {
        a_tile.fill::<ALIGNED>(a, step * STEP as u32, top);
        b_tile.fill::<ALIGNED>(b, left, step * STEP as u32);
    }
    end_batch();
}

/// This lane's fragments, for the terms of a step from `k` on.
///
/// # Safety
/// All lanes are here, and the step's tiles may be read.
#[inline(always)]
unsafe fn factors(step: u32, k: u32) -> Factors {
    let (a_tile, b_tile): (TileOfA, TileOfB) = tiles_of(step);
    let (left, top): (u32, u32) = corner_of_warp();
    // The first 16 lanes name the left chunks of a square's rows, and the others the right.
    let (x, y): (u32, u32) = ((me() % LANES / 16 * CHUNK) as u32, me() as u32 % 16);
    let in_a = |i: usize| a_tile.below(16 * i as u32).chunk(k + x, top + y);
    let in_b = |j: usize| b_tile.below(k).chunk(left + 16 * j as u32 + x, y);
    // SAFETY: the caller's promise.
    unsafe {
        (
            from_fn(|i: usize| read_squares::<false>(in_a(i))),
            from_fn(|j: usize| read_squares::<true>(in_b(j))),
        )
    }
}

/// # Safety
/// All lanes are here.
#[inline(always)]
unsafe fn add_products(sums: &mut Sums, (of_a, of_b): Factors) {
    // A square of `b` is for two instructions.
    let of_b: [[u32; 2]; 2 * ACROSS] = bytemuck::cast(of_b);
    for i in unrolled(0..DOWN) {
        for j in unrolled(0..2 * ACROSS) {
            // To and fro, as in `matmul`.
            let j: usize = if i % 2 == 0 { j } else { 2 * ACROSS - 1 - j };
            // SAFETY: the caller's promise.
            unsafe { mma_16(&mut sums[i][j], of_a[i], of_b[j]) };
        }
    }
}

/// A lane has two neighbouring sums in each half of a square's row. It swaps with its neighbour for
/// four in one half, which take one store.
///
/// # Safety
/// Only this warp reaches those cells, and `left` divides by 4.
#[inline(always)]
unsafe fn store_as_quads(product: Output, left: u32, top: u32, sums: &Sums, warp: Warp) {
    let (group, member): (u32, u32) = place_of_lane();
    let is_even: bool = member % 2 == 0;
    let (x, y): (u32, u32) = (left + member % 2 * 8 + member / 2 * 4, top + group);
    for i in unrolled(0..2 * DOWN) {
        for j in unrolled(0..ACROSS) {
            let own = |j: usize| Vec2::from_slice(&sums[i / 2][j][i % 2 * 2..]);
            let (first, second): (Vec2, Vec2) = (own(2 * j), own(2 * j + 1));
            let other: Vec2 = warp.shuffle_xor(if is_even { second } else { first }, 1);
            let quad: Vec4 = if is_even {
                (first, other)
            } else {
                (other, second)
            }
            .into();
            // SAFETY: each lane has cells of its own.
            unsafe { product.set(x + 16 * j as u32, y + 8 * i as u32, quad) };
        }
    }
}

/// The address in shared memory of `ROWS` rows of `COLUMNS` halves.
#[derive(Clone, Copy)]
struct Tile<const COLUMNS: usize, const ROWS: usize>(u32);

impl<const COLUMNS: usize, const ROWS: usize> Tile<COLUMNS, ROWS> {
    const BYTES: usize = COLUMNS * ROWS * size_of::<Half>();
    /// Of a row.
    const CHUNKS: u32 = (COLUMNS / CHUNK) as u32;

    /// The address of the chunk that starts at `(x, y)`.
    ///
    /// The banks are 8 chunks wide, and `ldmatrix` reads 8 that are one below the other. So each row
    /// keeps its chunks in an order of its own, a swizzle, which puts those 8 in different banks.
    #[inline(always)]
    fn chunk(self, x: u32, y: u32) -> u32 {
        let swizzle: u32 = y % 8 * Self::CHUNKS.min(8) / 8;
        self.0 + 16 * (y * Self::CHUNKS + ((x / CHUNK as u32) ^ swizzle))
    }

    /// Leaves out the first rows, a multiple of 8. That costs nothing: an instruction can add a constant.
    #[inline(always)]
    fn below(self, rows: u32) -> Self {
        Self(self.0 + 16 * Self::CHUNKS * rows)
    }

    /// Copies this thread's chunks of the part of `from` whose corner is `(left, top)`.
    ///
    /// # Safety
    /// Nobody reads the tile until a wait and a barrier have followed. With `ALIGNED`, `from` is.
    #[inline(always)]
    unsafe fn fill<const ALIGNED: bool>(self, from: Input<Half>, left: u32, top: u32) {
        const {
            let is_even: bool = (ROWS * COLUMNS).is_multiple_of(CHUNK * THREADS);
            assert!(
                is_even && COLUMNS.is_power_of_two() && THREADS.is_multiple_of(COLUMNS / CHUNK)
            );
        };
        let x: u32 = me() as u32 % Self::CHUNKS * CHUNK as u32;
        let rows_at_once: u32 = THREADS as u32 / Self::CHUNKS;
        for round in unrolled(0..ROWS as u32 / rows_at_once) {
            let y: u32 = me() as u32 / Self::CHUNKS + round * rows_at_once;
            let (to, x, y): (u32, u32, u32) = (self.chunk(x, y), left + x, top + y);
            // SAFETY: each chunk comes to one thread.
            unsafe {
                match ALIGNED {
                    true => start_copy(to, from, x, y),
                    false => write_chunk(to, from.gather(x, y)),
                }
            }
        }
    }
}
