//! A dot product does little but read, so each thread has four loads of 16 bytes on their way at
//! once. Blocks add their sums to the total with an atomic, in whatever order they finish, so its
//! last digit can change from run to run.
//!
//! The total must start at 0, and clearing it would take a launch as long as a short product does.
//! So there are two totals, and each launch clears the one for the next.

use core::sync::atomic::Ordering::Relaxed;

use cuda_std::atomic::AtomicF32;
use warpwise_kit::equal_parts;
use warpwise_kit::prelude::*;

use crate::quads::quads;
use crate::sums::block_sum;

/// The quads that a thread loads from each vector at a time.
pub const TUNED_LOADS: usize = 2;

/// `total` starts at 0.
#[kernel(same_len(a, b))]
pub fn dot_tuned(
    a: &[f32],
    b: &[f32],
    total: &AtomicF32,
    next_total: &AtomicF32,
    warp: Warp,
    warp_sums: Shared<[f32; LANES]>,
) {
    let (a_quads, b_quads) = (quads(a), quads(b));
    let quad_count = a_quads.len().min(b_quads.len());
    let a_parts = equal_parts::<_, TUNED_LOADS>(&a_quads[..quad_count]);
    let b_parts = equal_parts::<_, TUNED_LOADS>(&b_quads[..quad_count]);

    let mut share = 0.0;
    for i in grid_stride(a_parts[0].len()) {
        for (a, b) in a_parts.iter().zip(b_parts) {
            share += a[i].dot(b[i]);
        }
    }
    let done = 4 * TUNED_LOADS * a_parts[0].len();
    let (a_rest, b_rest): (&[f32], &[f32]) = (&a[done..], &b[done..]);
    let rest: f32 = grid_stride(a_rest.len())
        .map(|i| a_rest[i] * b_rest[i])
        .sum();

    let sum: f32 = block_sum(share + rest, warp, warp_sums);
    if me() == 0 {
        total.fetch_add(sum, Relaxed);
    }
    if global_id() == 0 {
        next_total.store(0.0, Relaxed);
    }
}
