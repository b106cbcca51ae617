//! Adding is nothing beside moving the data, so this moves 16 bytes with each instruction.
//!
//! A thread loads a `Quad` of `a` and one of `b`, and stores one of `c`. The last few elements, which
//! fill no quad, go one by one.

use core::{array, slice};

use warpwise_kit::Slot;
use warpwise_kit::prelude::*;

use crate::Number;
use crate::quads::Quad;

/// Any grid. A thread for every four elements is the fastest.
#[kernel(T = [i32, f32], same_len(a, b, c))]
pub fn add_tuned<T: Number>(a: &[T], b: &[T], c: &[Slot<T>]) {
    // A quad must start at an address that divides by 16, in all three buffers at once.
    let addresses = a.as_ptr().addr() | b.as_ptr().addr() | c.as_ptr().addr();
    let mut done = 0;
    if addresses.is_multiple_of(align_of::<Quad<T>>()) {
        // SAFETY: they are aligned. Four numbers in a row are a quad, and four slots a slot of one.
        let (a, b, c) = unsafe {
            (
                in_fours::<_, Quad<T>>(a),
                in_fours::<_, Quad<T>>(b),
                in_fours::<_, Slot<Quad<T>>>(c),
            )
        };
        for i in grid_stride(c.len()) {
            let (Quad(a), Quad(b)) = (a[i], b[i]);
            // SAFETY: the launch is 1-D, so no two threads ever have the same `i`.
            unsafe { c[i].set(Quad(array::from_fn(|part| a[part] + b[part]))) };
        }
        done = 4 * c.len();
    }

    for i in grid_stride(c.len() - done).map(|i| done + i) {
        // SAFETY: as above, and no quad covers these.
        unsafe { c[i].set(a[i] + b[i]) };
    }
}

/// `items` must be aligned for a `Four`, and any four of them in a row must be one.
unsafe fn in_fours<T, Four>(items: &[T]) -> &[Four] {
    // SAFETY: the caller vouches for it.
    unsafe { slice::from_raw_parts(items.as_ptr().cast(), items.len() / 4) }
}
