//! Kernels' pixels as pictures, and pictures side by side.

use image::imageops;
use image::{Rgb, RgbImage};

use super::Canvas;

const MARGIN: u32 = 16;
const CAPTION: u32 = 36;
const LARGEST_PANEL: u32 = 512;

/// A picture from one RGBA word a pixel, row by row from the top.
pub fn from_pixels(pixels: &[u32], width: u32, height: u32) -> RgbImage {
    RgbImage::from_fn(width, height, |x, row| {
        let [r, g, b, _] = pixels[(row * width + x) as usize].to_le_bytes();
        Rgb([r, g, b])
    })
}

/// Captioned pictures in a row. Large ones are shrunk.
pub fn sheet(panels: &[(&str, &RgbImage)]) -> RgbImage {
    let panels: Vec<_> = panels
        .iter()
        .map(|&(caption, picture)| (caption, shrunk(picture)))
        .collect();
    let room = |(caption, picture): &(&str, RgbImage)| {
        picture.width().max(10 * caption.chars().count() as u32) + MARGIN
    };
    let width = MARGIN + panels.iter().map(room).sum::<u32>();
    let height = panels
        .iter()
        .map(|(_, picture)| picture.height())
        .max()
        .unwrap_or(0);

    let mut canvas = Canvas::new(width as i32, (CAPTION + height + MARGIN) as i32);
    let mut left = MARGIN;
    for panel @ (caption, picture) in &panels {
        canvas.heading((left as i32, CAPTION as i32 / 2), caption);
        imageops::replace(&mut canvas.0, picture, left.into(), CAPTION.into());
        left += room(panel);
    }
    canvas.0
}

/// How many pixels each way become one on a sheet.
fn shrinkage(picture: &RgbImage) -> u32 {
    picture
        .width()
        .max(picture.height())
        .div_ceil(LARGEST_PANEL)
}

fn shrunk(picture: &RgbImage) -> RgbImage {
    let by = shrinkage(picture);
    imageops::thumbnail(
        picture,
        picture.width().div_ceil(by),
        picture.height().div_ceil(by),
    )
}

/// A panel that is black where two pictures agree, grey where they differ by 1, and red where by
/// more. It is made at a sheet's size, because shrinking would average a lone pixel away.
pub fn difference(a: &RgbImage, b: &RgbImage) -> RgbImage {
    let by = shrinkage(a);
    let mut panel = RgbImage::new(a.width().div_ceil(by), a.height().div_ceil(by));
    for ((x, y, a), b) in a.enumerate_pixels().zip(b.pixels()) {
        let colour = match (0..3).map(|channel| a[channel].abs_diff(b[channel])).max() {
            Some(0) | None => continue,
            Some(1) => [160, 160, 160],
            Some(_) => [255, 40, 40],
        };
        let pixel = &mut panel[(x / by, y / by)];
        pixel.0 = pixel.0.max(colour);
    }
    panel
}
