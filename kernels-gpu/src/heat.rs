//! Heat spreading over a plate. A step stamps the fixed sources onto the plate, then moves every
//! cell towards its neighbours. An ordinary launch has no barrier for its grid, so each of those is a
//! launch of its own. The new plate goes to a second buffer while the old one is still being read.
//!
//! - `global`: ordinary loads.
//! - `texture`: fetches through a texture object, whose cache was made for reading neighbours.
//! - `tuned`: several steps a launch, in registers and shared memory (`heat/tuned.rs`).
//!
//! Each takes a 2-D grid that covers the plate. On today's GPUs ordinary loads go through the same
//! cache as fetches, so the texture no longer gains anything (docs/bench.md).

mod tuned;

use warpwise_kit::prelude::*;

pub use tuned::{STEPS_A_LAUNCH, Tile, heat_tuned};

/// A source of 0 is no source.
#[kernel(same_len(sources, plate))]
pub fn heat_stamp(sources: &[f32], plate: PerPixel<f32>) {
    let (width, _): (u32, u32) = plate.size();
    if let Some((x, y, cell)) = plate.own() {
        let source: f32 = sources[(y * width + x) as usize];
        if source != 0.0 {
            *cell = source;
        }
    }
}

#[kernel(same_len(old, new))]
pub fn heat_global(old: &[f32], new: PerPixel<f32>) {
    step(|index| old[index as usize], new);
}

#[kernel]
pub fn heat_texture(old: Texels, new: PerPixel<f32>) {
    step(|index| old.fetch(index as i32), new);
}

/// From black through red and yellow to white, in 256 shades. The root brings out faint warmth.
#[kernel(same_len(plate, pixels))]
pub fn heat_colour(plate: &[f32], pixels: PerPixel<u32>) {
    let (width, _): (u32, u32) = pixels.size();
    if let Some((x, y, pixel)) = pixels.own() {
        let temperature: f32 = plate[(y * width + x) as usize];
        let shade: i32 = (GpuFloat::sqrt(temperature.max(0.0)) * 255.0) as i32;
        let channel = |start: i32| (3 * shade - start).clamp(0, 255) as u8;
        *pixel = u32::from_le_bytes([channel(0), channel(255), channel(510), 255]);
    }
}

fn step(old: impl Fn(u32) -> f32, new: PerPixel<f32>) {
    let (width, height): (u32, u32) = new.size();
    if let Some((x, y, cell)) = new.own() {
        let i: u32 = y * width + x;
        // Where the plate ends, the cell stands in for its neighbour.
        let neighbours: [u32; 4] = [
            if x > 0 { i - 1 } else { i },
            if x + 1 < width { i + 1 } else { i },
            if y > 0 { i - width } else { i },
            if y + 1 < height { i + width } else { i },
        ];
        *cell = blend(old(i), neighbours.map(&old));
    }
}

fn blend(old: f32, [left, right, above, below]: [f32; 4]) -> f32 {
    old + 0.25 * (left + right + above + below - 4.0 * old)
}
