//! Thrust gives C++ containers and algorithms, and writes the kernels behind them itself. `cust`
//! gives Rust the containers. These are the kernels that `thrust::transform` and `thrust::reduce`
//! stand for, so they have no twins in the original.

use warpwise_kit::prelude::*;

use crate::Number;

/// Any grid.
#[kernel(T = [i32, f32], same_len(values, doubled))]
pub fn double<T: Number>(values: &[T], doubled: GridStride<T>) {
    for (i, doubled) in doubled.own() {
        *doubled = values[i] + values[i];
    }
}

/// Leaves one sum for each thread of the grid. A second launch, of one thread, adds those.
#[kernel(T = [i32, f32])]
pub fn sum<T: Number>(values: &[T], sums: PerThread<T>) {
    let own_sum: &mut T = sums.own().expect("each thread has a sum");
    *own_sum = grid_stride(values.len()).fold(T::default(), |sum, i| sum + values[i]);
}
