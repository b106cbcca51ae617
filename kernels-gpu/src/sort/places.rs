//! Places for a warp's 32 keys, such that those with one digit stay in the order of their lanes.
//! `tuned` spends most of its instructions here.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use cuda_std::gpu_only;
use cuda_std::warp::sync_warp;
use warpwise_kit::prelude::*;
use warpwise_kit::unrolled;

use crate::scans::votes_before;

/// `next` has the next free place for each digit, and is this warp's alone. So the lanes with one digit
/// need no `fetch_add`: they all read it, and the first of them moves it on.
///
/// # Safety
/// All lanes of the warp make this call together.
#[inline(always)]
pub unsafe fn take_place(next: &[AtomicU32], digit: usize, warp: Warp) -> u32 {
    let mut alike: u32 = u32::MAX;
    for bit in unrolled(0..8) {
        // SAFETY: the caller's promise.
        alike &= unsafe { lanes_that_agree(digit as u32 & (1 << bit)) };
    }
    let (first, before): (u32, u32) = (next[digit].load(Relaxed), votes_before(alike, warp));
    // SAFETY: as above.
    unsafe { sync_warp(u32::MAX) };
    if before == 0 {
        next[digit].store(first + alike.count_ones(), Relaxed);
    }
    // SAFETY: as above.
    unsafe { sync_warp(u32::MAX) };
    first + before
}

/// The lanes whose `bit` is 0 if this lane's is, or else those whose is not. Written with `ballot`, it
/// takes twice the instructions: the compiler does not see that one test serves the vote and the choice.
///
/// # Safety
/// All lanes of the warp make this call together.
#[gpu_only]
#[inline(always)]
unsafe fn lanes_that_agree(bit: u32) -> u32 {
    let lanes: u32;
    // SAFETY: it touches no memory, and every lane in the mask is here.
    unsafe {
        core::arch::asm!(
            "{{ .reg .pred set; setp.ne.u32 set, {bit}, 0;",
            "vote.sync.ballot.b32 {lanes}, set, -1; @!set not.b32 {lanes}, {lanes}; }}",
            lanes = out(reg32) lanes,
            bit = in(reg32) bit,
            options(nostack, nomem),
        );
    }
    lanes
}
