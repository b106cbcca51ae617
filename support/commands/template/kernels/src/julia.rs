//! A Julia set: the points z from which z² + c, taken again and again, never runs away.

use warpwise_kit::prelude::*;

const MOST_STEPS: u32 = 255;

/// One thread a pixel. The host passes `(&mut buffer, width, height)` for `pixels`.
#[kernel]
pub fn julia(c: [f32; 2], pixels: PerPixel<[u8; 3]>) {
    let (width, height): (u32, u32) = pixels.size();
    // The grid is whole blocks, so threads beyond the edges own no pixel.
    if let Some((x, y, pixel)) = pixels.own() {
        *pixel = colour(c, x, y, width, height);
    }
}

/// Ordinary Rust, which the CPU can run too. The later a point runs away, the brighter it is.
pub fn colour(c: [f32; 2], x: u32, y: u32, width: u32, height: u32) -> [u8; 3] {
    let scale: f32 = 3.2 / width as f32;
    let mut re: f32 = scale * (x as f32 - width as f32 / 2.0);
    let mut im: f32 = scale * (height as f32 / 2.0 - y as f32);

    let mut steps: u32 = 0;
    while steps < MOST_STEPS && re * re + im * im < 4.0 {
        (re, im) = (re * re - im * im + c[0], 2.0 * re * im + c[1]);
        steps += 1;
    }
    [steps, 2 * steps, 40 + 4 * steps].map(|level: u32| level.min(255) as u8)
}
