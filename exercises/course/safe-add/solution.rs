//! A `PerThread` hands each thread one element, so there is nothing left to promise.

use warpwise_kit::prelude::*;

#[kernel]
pub fn safe_add(a: &[u32], b: &[u32], sums: PerThread<u32>) {
    let i: usize = global_id();
    if let Some(sum) = sums.own() {
        *sum = a[i] + b[i];
    }
}
