//! Each of the kit's shuffles and votes, its `rsqrt`, and an empty slice.

use bytemuck::Pod;
use warpwise_kit::prelude::*;

#[kernel(T = [u32, f32, u64, f64], same_len(values, out))]
pub fn shuffles<T: Pod>(values: &[T], operand: usize, out: PerThread<[T; 4]>, warp: Warp) {
    let value = values[global_id()];
    let found = [
        warp.shuffle(value, operand + warp.lane() / 2),
        warp.shuffle_up(value, operand),
        warp.shuffle_down(value, operand),
        warp.shuffle_xor(value, operand),
    ];
    *out.own().unwrap() = found;
}

#[kernel(T = [u32, u64], same_len(values, out))]
pub fn votes<T: Pod + PartialEq>(values: &[T], out: PerThread<[u32; 5]>, warp: Warp) {
    let value = values[global_id()];
    let vote = value != T::zeroed();
    let found = [
        warp.ballot(vote),
        warp.any(vote).into(),
        warp.all(vote).into(),
        warp.match_any(value),
        warp.match_all(value).into(),
    ];
    *out.own().unwrap() = found;
}

#[kernel]
pub fn reciprocal_roots(values: GridStride<f32>) {
    values.own().for_each(|(_, x)| *x = rsqrt(*x));
}

/// Where `cells` starts, which is never 0, even if there are none.
#[kernel]
pub fn address_of(_before: Matrix<u8>, _value: u64, cells: &[u32], out: &mut [u64]) {
    out[0] = cells.as_ptr().addr() as u64;
}
