//! Make safe: this adds two vectors correctly. Make it do so without the word `unsafe`.
//!
//! Any thread can write any `Slot`, so only a comment says that no two threads collide. A
//! `PerThread` output gives each thread its own element and no other, which the compiler can
//! check. Change the type of `sums`, and keep the order of the parameters.

use warpwise_kit::Slot;
use warpwise_kit::prelude::*;

#[kernel]
pub fn safe_add(a: &[u32], b: &[u32], sums: &[Slot<u32>]) {
    let i: usize = global_id();
    if i < sums.len() {
        // SAFETY: each sum has one thread.
        unsafe { sums[i].set(a[i] + b[i]) };
    }
}
