//! `registers`, with as few instructions as can be that are not multiplications, and no waiting.
//!
//! - Every read is of a quad: four floats in one instruction. So the tile of `a` is turned on its
//!   side, which puts the numbers for four rows next to each other.
//! - Every read starts long before its numbers are needed: those from global memory a step ahead,
//!   and those from shared memory a term ahead.
//! - There are two sets of tiles. The block fills one while it reads the other, so a step takes one
//!   barrier. The safe types cannot express that, hence the `unsafe`.

use core::array::from_fn;
use core::ptr;

use glam::Vec4;
use warpwise_kit::prelude::*;
use warpwise_kit::{Shareable, Slot, shared, unrolled};

use super::registers::add_products;
use crate::wide::{Input, Output};

/// A thread's part of the product. Both divide by 4.
const ROWS: usize = 16;
const COLUMNS: usize = 8;
/// How a block's warps lie.
const WARPS_DOWN: usize = 2;
const WARPS_ACROSS: usize = 4;
/// The terms that a step adds to each sum.
const STEP: usize = 8;

const LANES_DOWN: usize = 4;
const LANES_ACROSS: usize = 8;
pub const THREADS: usize = WARPS_DOWN * WARPS_ACROSS * LANES;
/// A block's part of the product.
pub const HEIGHT: usize = WARPS_DOWN * LANES_DOWN * ROWS;
pub const WIDTH: usize = WARPS_ACROSS * LANES_ACROSS * COLUMNS;
// The threads share out each tile evenly.
const _: () = assert!(
    (HEIGHT * STEP).is_multiple_of(4 * THREADS) && (STEP * WIDTH).is_multiple_of(4 * THREADS)
);

/// # Safety
/// It asks nothing of its caller. A kernel must be `unsafe` to have a `shared!` array.
#[kernel(block = THREADS, dimensions = 2, launch_bounds(THREADS, 1))]
pub unsafe fn matmul_tuned(
    a: &[f32],
    b: &[f32],
    depth: u32,
    product: &[Slot<f32>],
    width: u32,
    height: u32,
) {
    let a: Input<f32> = Input::new(a, depth, height);
    let b: Input<f32> = Input::new(b, width, depth);
    let product: Output = Output::new(product, width, height);
    let (left, top): (u32, u32) = product.corner(WIDTH, HEIGHT);
    let tiles: &[Tiles; 2] = shared!(Tiles; 2);

    let mut sums: [[f32; COLUMNS]; ROWS] = [[0.0; COLUMNS]; ROWS];
    let mut factors: Factors = ([0.0; ROWS], [0.0; COLUMNS]);
    let mut share: Share = Share::fetch(a, b, left, top, 0);
    for step in 0..depth.div_ceil(STEP as u32) {
        let tiles: &Tiles = &tiles[step as usize % 2];
        // SAFETY: the block last read these two steps ago, before the last barrier.
        unsafe { tiles.fill(share) };
        share = Share::fetch(a, b, left, top, (step + 1) * STEP as u32);
        thread::sync_threads();
        for k in unrolled(0..STEP) {
            // SAFETY: the block filled these tiles before the barrier.
            let next: Factors = unsafe { tiles.factors(k) };
            add_products(&mut sums, factors.0, factors.1);
            factors = next;
        }
    }
    add_products(&mut sums, factors.0, factors.1);

    for i in unrolled(0..ROWS) {
        for j in unrolled(0..COLUMNS / 4) {
            let x: u32 = left + 4 * quad_across(j) as u32;
            let y: u32 = top + (4 * quad_down(i / 4) + i % 4) as u32;
            // SAFETY: each quad of the block's tile is one thread's.
            unsafe { product.set(x, y, Vec4::from_slice(&sums[i][4 * j..])) };
        }
    }
}

/// Where in the block's tile this thread's `i`th four rows are, in quads.
///
/// Lanes lie in squares of 2 by 2. Shared memory serves a read of quads in half the passes if all
/// lanes share their address with their neighbour, or all with the lane two away.
#[inline(always)]
fn quad_down(i: usize) -> usize {
    let (warp, lane): (usize, usize) = (me() / LANES, me() % LANES);
    (warp / WARPS_ACROSS * (ROWS / 4) + i) * LANES_DOWN + lane / 16 * 2 + lane / 2 % 2
}

/// The same for its `j`th four columns.
#[inline(always)]
fn quad_across(j: usize) -> usize {
    let (warp, lane): (usize, usize) = (me() / LANES, me() % LANES);
    (warp % WARPS_ACROSS * (COLUMNS / 4) + j) * LANES_ACROSS + lane / 4 % 4 * 2 + lane % 2
}

/// The quads that one thread carries from global to shared memory in a step.
struct Share {
    a: [Vec4; HEIGHT * STEP / 4 / THREADS],
    b: [Vec4; STEP * WIDTH / 4 / THREADS],
}

impl Share {
    /// Where this thread's `i`th quad starts, in a tile that is `width` floats wide.
    #[inline(always)]
    fn place(i: usize, width: usize) -> (usize, usize) {
        let quad: usize = me() + i * THREADS;
        (quad % (width / 4) * 4, quad / (width / 4))
    }

    /// For the terms from `start` on.
    #[inline(always)]
    fn fetch(a: Input<f32>, b: Input<f32>, left: u32, top: u32, start: u32) -> Self {
        let is_inside: bool = (top as usize + HEIGHT <= a.matrix.height() as usize)
            & (left as usize + WIDTH <= b.matrix.width() as usize)
            & (start + STEP as u32 <= a.matrix.width());
        let corners: [(u32, u32); 2] = [(start, top), (left, start)];
        if is_inside & a.is_aligned() & b.is_aligned() {
            Self::with(a, b, corners, |from: Input<f32>, x: u32, y: u32| {
                // SAFETY: both tiles are inside their matrices, whose quads are aligned.
                unsafe { from.address(x, y).cast::<Vec4>().read() }
            })
        } else {
            Self::with(a, b, corners, |from: Input<f32>, x: u32, y: u32| {
                Vec4::from_array(from.gather(x, y))
            })
        }
    }

    #[inline(always)]
    fn with(
        a: Input<f32>,
        b: Input<f32>,
        [in_a, in_b]: [(u32, u32); 2],
        read: impl Fn(Input<f32>, u32, u32) -> Vec4,
    ) -> Self {
        let quad = |from: Input<f32>, (left, top): (u32, u32), (x, y): (usize, usize)| {
            read(from, left + x as u32, top + y as u32)
        };
        Self {
            a: from_fn(|i: usize| quad(a, in_a, Self::place(i, STEP))),
            b: from_fn(|i: usize| quad(b, in_b, Self::place(i, WIDTH))),
        }
    }
}

/// One term's numbers, for each of a thread's rows and each of its columns.
type Factors = ([f32; ROWS], [f32; COLUMNS]);

/// A row for each term of a step. The spare quad spreads a warp's writes to `a` over the banks.
#[repr(C)]
struct Tiles {
    a: [[Slot<Vec4>; HEIGHT / 4 + 1]; STEP],
    b: [[Slot<Vec4>; WIDTH / 4]; STEP],
}

// SAFETY: it is nothing but slots of plain data.
unsafe impl Shareable for Tiles {}

impl Tiles {
    /// # Safety
    /// Nobody reads these tiles between the barriers on either side.
    #[inline(always)]
    unsafe fn fill(&self, share: Share) {
        for (i, quad) in share.a.iter().enumerate() {
            let (k, row): (usize, usize) = Share::place(i, STEP);
            for part in 0..4 {
                let floats: *mut f32 = ptr::from_ref(&self.a[k + part]).cast_mut().cast();
                // SAFETY: `row` is below `HEIGHT`, and each place comes to one thread.
                unsafe { floats.add(row).write(quad[part]) };
            }
        }
        for (i, &quad) in share.b.iter().enumerate() {
            let (column, k): (usize, usize) = Share::place(i, WIDTH);
            // SAFETY: each place comes to one thread.
            unsafe { self.b[k][column / 4].set(quad) };
        }
    }

    /// # Safety
    /// The block filled these tiles before the last barrier, and does not again before the next.
    #[inline(always)]
    unsafe fn factors(&self, k: usize) -> Factors {
        // SAFETY: the caller's promise.
        let of_a: [Vec4; ROWS / 4] = from_fn(|i: usize| unsafe { self.a[k][quad_down(i)].get() });
        // SAFETY: the same.
        let of_b: [Vec4; COLUMNS / 4] =
            from_fn(|j: usize| unsafe { self.b[k][quad_across(j)].get() });
        (bytemuck::cast(of_a), bytemuck::cast(of_b))
    }
}
