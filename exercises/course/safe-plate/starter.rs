//! Make safe: this takes one step of heat correctly, in which each cell becomes the mean of its
//! four neighbours. Make it do so without the word `unsafe`.
//!
//! A `PerPixel` output gives each thread of a 2-D grid its own cell. It is a buffer, a width and a
//! height in one, so it takes the place of the last three parameters.

use warpwise_kit::Slot;
use warpwise_kit::prelude::*;

#[kernel(dimensions = 2)]
pub fn safe_plate(old: Matrix<f32>, new: &[Slot<f32>], width: u32, height: u32) {
    let x: u32 = thread::block_idx_x() * thread::block_dim_x() + thread::thread_idx_x();
    let y: u32 = thread::block_idx_y() * thread::block_dim_y() + thread::thread_idx_y();
    if x < width && y < height {
        let mean: f32 = mean_around(old, x as i32, y as i32);
        // SAFETY: each cell has one thread.
        unsafe { new[(y * width + x) as usize].set(mean) };
    }
}

/// Where the plate ends, a cell stands in for its missing neighbour.
fn mean_around(plate: Matrix<f32>, x: i32, y: i32) -> f32 {
    let across: f32 = plate.clamped(x - 1, y) + plate.clamped(x + 1, y);
    let down: f32 = plate.clamped(x, y - 1) + plate.clamped(x, y + 1);
    (across + down) / 4.0
}
