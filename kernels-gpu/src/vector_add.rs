//! `c = a + b`, element by element: four ways to share the elements among threads.
//!
//! - `one-block`: a thread an element, in one block. A block has at most 1,024 threads.
//! - `block-per-element`: no such limit, but 31 of a warp's 32 lanes sit idle.
//! - `thread-per-element`: many blocks of many threads.
//! - `grid-stride`: a grid of any size, in which each thread takes several elements.
//! - `tuned`: four elements a load (`vector_add/tuned.rs`).

mod tuned;

use warpwise_kit::prelude::*;

use crate::Number;
pub use tuned::add_tuned;

#[kernel(T = [i32, f32], same_len(a, b, c), one_block)]
pub fn add_one_block<T: Number>(a: &[T], b: &[T], c: PerThread<T>) {
    let i: usize = thread::thread_idx_x() as usize;
    if let Some(c) = c.own() {
        *c = a[i] + b[i];
    }
}

#[kernel(T = [i32, f32], same_len(a, b, c), block = 1)]
pub fn add_block_per_element<T: Number>(a: &[T], b: &[T], c: PerThread<T>) {
    let i: usize = thread::block_idx_x() as usize;
    if let Some(c) = c.own() {
        *c = a[i] + b[i];
    }
}

#[kernel(T = [i32, f32], same_len(a, b, c))]
pub fn add_thread_per_element<T: Number>(a: &[T], b: &[T], c: PerThread<T>) {
    let block_start: usize = thread::block_idx_x() as usize * thread::block_dim_x() as usize;
    let i: usize = block_start + thread::thread_idx_x() as usize;
    // The last block may reach past the end, where a thread owns nothing.
    if let Some(c) = c.own() {
        *c = a[i] + b[i];
    }
}

/// Any grid. `i` starts at the thread's global id, and grows by the threads of the whole grid. So
/// neighbouring threads take neighbouring elements at every step, and a warp's loads stay side by side.
#[kernel(T = [i32, f32], same_len(a, b, c))]
pub fn add_grid_stride<T: Number>(a: &[T], b: &[T], c: GridStride<T>) {
    for (i, c) in c.own() {
        *c = a[i] + b[i];
    }
}
