//! A `PerPixel` finds this thread's cell, and a `Matrix` keeps every read inside the plate.

use warpwise_kit::prelude::*;

#[kernel]
pub fn safe_plate(old: Matrix<f32>, new: PerPixel<f32>) {
    if let Some((x, y, cell)) = new.own() {
        *cell = mean_around(old, x as i32, y as i32);
    }
}

/// Where the plate ends, a cell stands in for its missing neighbour.
fn mean_around(plate: Matrix<f32>, x: i32, y: i32) -> f32 {
    let across: f32 = plate.clamped(x - 1, y) + plate.clamped(x + 1, y);
    let down: f32 = plate.clamped(x, y - 1) + plate.clamped(x, y + 1);
    (across + down) / 4.0
}
