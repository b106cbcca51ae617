//! A block reads its row once, and keeps it in registers until the sum is known. So the kernel moves
//! no more bytes than a copy does, and works out one `exp` for each score.

use glam::Vec4;
use warpwise_kit::prelude::*;
use warpwise_kit::{Slot, rough};

use super::row_of;
use super::summary::{Summary, across_block, exp, merge};

/// The scores that a thread holds. The largest block then has room for a row of 32,768.
pub const TUNED_SCORES: usize = 4 * QUADS;
const QUADS: usize = 8;

/// A block for each row, with a thread for every `TUNED_SCORES` of it. No safe output gives a block
/// a row whose width only the launch knows.
#[kernel(launch_bounds(MAX_BLOCK), same_len(scores, shares))]
pub fn softmax_tuned(
    scores: &[f32],
    width: u32,
    shares: &[Slot<f32>],
    warp: Warp,
    parts: Shared<[Summary; LANES]>,
) {
    let is_aligned_alike: bool = scores.as_ptr().addr() % 16 == shares.as_ptr().addr() % 16;
    assert!(is_aligned_alike && width as usize <= threads() * TUNED_SCORES);
    let scores: &[f32] = row_of(scores, width, thread::block_idx_x() as usize);
    let shares: &[Slot<f32>] = row_of(shares, width, thread::block_idx_x() as usize);

    // A quad starts at an address that divides by 16, which leaves up to three odd scores at each end.
    let lead: u32 = ((scores.as_ptr().addr() as u32).wrapping_neg() % 16 / 4).min(width);
    let count: u32 = (width - lead) / 4;
    let score_quads: *const Vec4 = scores[lead as usize..].as_ptr().cast();
    let share_quads: *const Slot<Vec4> = shares[lead as usize..].as_ptr().cast();
    let odd: usize = (me() as u32 + if (me() as u32) < lead { 0 } else { 4 * count }) as usize;
    // A warp's quads lie together, so the steps between a thread's loads are constants.
    let place = |k: usize| (warp.index() * QUADS + k) * LANES + warp.lane();

    // Past the row's end a score is minus infinity, whose `exp` is 0.
    let mut held: [Vec4; QUADS] = [Vec4::NEG_INFINITY; QUADS];
    for (k, own) in held.iter_mut().enumerate() {
        if place(k) < count as usize {
            // SAFETY: the row has `count` aligned quads.
            *own = unsafe { *score_quads.add(place(k)) };
        }
    }
    let odd_score: f32 = scores.get(odd).copied().unwrap_or(f32::NEG_INFINITY);

    let max: f32 = (held.iter().flat_map(Vec4::to_array)).fold(odd_score.max(f32::MIN), f32::max);
    let held: [Vec4; QUADS] = held.map(|quad: Vec4| (quad - max).map(exp));
    let odd_weight: f32 = exp(odd_score - max);
    let sum: f32 = held.iter().sum::<Vec4>().element_sum() + odd_weight;

    let own: Summary = Summary { max, sum };
    let whole: Summary = across_block(own, Summary::EMPTY, merge, warp, parts);
    // This thread took off its own maximum. One factor makes up for that, and divides by the sum.
    let scale: f32 = exp(max - whole.max) * rough::reciprocal(whole.sum);

    for (k, weights) in held.into_iter().enumerate() {
        if place(k) < count as usize {
            // SAFETY: the shares have a quad wherever the scores do. Each block has its own row, and
            // each thread its own places in it.
            unsafe { (*share_quads.add(place(k))).set(weights * scale) };
        }
    }
    if let Some(slot) = shares.get(odd) {
        // SAFETY: no quad covers this, and no two threads have the same.
        unsafe { slot.set(odd_weight * scale) };
    }
}
