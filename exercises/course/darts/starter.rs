//! Speed up: this counts the darts that hit a quarter circle correctly, but more blocks do not
//! make it faster.
//!
//! One dart lands on each point of a square of `side` by `side`. Those nearer to its corner than
//! `side` are hits, and their share comes close to π / 4. `hits` starts at 0. The goal is on the
//! longest chain: the most instructions that any one warp must run, or wait for.

use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Relaxed;

use cuda_std::{kernel, thread};
use warpwise_kit::block_stride;

#[kernel]
pub unsafe fn darts(side: usize, hits: &AtomicU32) {
    let mut own_hits: u32 = 0;
    for dart in block_stride(side * side) {
        let (x, y): (usize, usize) = (dart % side, dart / side);
        own_hits += u32::from(x * x + y * y < side * side);
    }
    // Otherwise each hit would be counted once for every block.
    if thread::block_idx_x() == 0 {
        hits.fetch_add(own_hits, Relaxed);
    }
}
