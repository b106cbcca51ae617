//! A 2-D array whose rows the driver has padded, so that each starts at a well-aligned address.
//! The distance from one row to the next is the pitch. It counts bytes, and need not be a whole
//! number of elements, so no slice can describe such an array.
//!
//! - `floats`: 4-byte elements.
//! - `triples`: 12-byte elements, where dividing the pitch by their size would go wrong.
//!
//! Each takes a 2-D grid that covers the array, and adds every element's own position to it.
//! The pointer arithmetic is the lesson, so they are written in rust-cuda's own idiom.

use cuda_std::{kernel, thread};
use glam::Vec3;

/// # Safety
/// The array has this pitch and this size, and the launch is 2-D.
#[kernel]
pub unsafe fn pitch_floats(first: *mut f32, pitch: usize, width: u32, height: u32) {
    let (x, y) = thread::index_2d().into_tuple();
    if x < width && y < height {
        // SAFETY: the element is inside the array, and is this thread's alone.
        unsafe { *element(first, pitch, x, y) += (1000 * y + x) as f32 };
    }
}

/// # Safety
/// The array has this pitch and this size, and the launch is 2-D.
#[kernel]
pub unsafe fn pitch_triples(first: *mut Vec3, pitch: usize, width: u32, height: u32) {
    let (x, y) = thread::index_2d().into_tuple();
    if x < width && y < height {
        // SAFETY: the element is inside the array, and is this thread's alone.
        unsafe { *element(first, pitch, x, y) += Vec3::new(x as f32, y as f32, 1.0) };
    }
}

/// Steps down in bytes, then across in elements.
fn element<T>(first: *mut T, pitch: usize, x: u32, y: u32) -> *mut T {
    first
        .wrapping_byte_add(y as usize * pitch)
        .wrapping_add(x as usize)
}
