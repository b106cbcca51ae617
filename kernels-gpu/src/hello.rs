//! First kernels. A kernel is a function that the host starts, and that many threads run at once.
//!
//! - `print`: every thread prints a line.
//! - `add`: scalars go in by value. A result comes out through device memory.
//! - `fill`: every thread writes the element that its index picks.
//! - `asynchronous`: a slow kernel, to show that a launch does not wait for it.

use warpwise_kit::prelude::*;

/// The lines appear when the host next waits for the device.
#[kernel]
pub fn hello_print() {
    let me: u32 = thread::thread_idx_x();
    println!("Hello from thread {me}, 100% on the device!");
}

/// Only one thread can hold a `&mut`, so a launch of more is refused.
#[kernel]
pub fn hello_add(a: i32, b: i32, sum: &mut i32) {
    *sum = a + b;
}

/// Each thread owns one of the values, if there are enough.
#[kernel]
pub fn hello_fill(values: PerThread<f32>) {
    if let Some(value) = values.own() {
        *value = 1.0;
    }
}

/// Each round needs the one before, so no compiler can shorten the work.
#[kernel]
pub fn hello_slow(rounds: u32, result: &mut u32) {
    let mut state: u32 = 1;
    for round in 0..rounds {
        state = state.wrapping_mul(state) ^ round;
    }
    *result = state;
}
