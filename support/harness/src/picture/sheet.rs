//! Kernels' pixels as pictures, and pictures side by side.

use image::imageops::{self, FilterType};
use image::{Rgb, RgbImage};

use super::Canvas;

const MARGIN: u32 = 16;
/// A wider sheet has its captions drawn at this width and enlarged, so that a phone can show them.
const WIDEST_CAPTIONS: u32 = 660;
const LINE: u32 = 20;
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

    let mut lefts: Vec<u32> = vec![MARGIN];
    for panel in &panels {
        lefts.push(lefts[lefts.len() - 1] + room(panel));
    }

    let captions: RgbImage = captions(&panels, &lefts, width);
    let mut canvas: Canvas =
        Canvas::new(width as i32, (captions.height() + height + MARGIN) as i32);
    imageops::replace(&mut canvas.0, &captions, 0, 0);
    for ((_, picture), left) in panels.iter().zip(lefts) {
        imageops::replace(
            &mut canvas.0,
            picture,
            left.into(),
            captions.height().into(),
        );
    }
    canvas.0
}

/// The strip over the panels. `lefts` has where each starts, and then the sheet's `width`.
fn captions(panels: &[(&str, RgbImage)], lefts: &[u32], width: u32) -> RgbImage {
    let drawn: u32 = width.min(WIDEST_CAPTIONS);
    let left = |panel: usize| lefts[panel] * drawn / width;
    let lines = |panel: usize| {
        textwrap::wrap(
            panels[panel].0,
            (left(panel + 1) - left(panel)) as usize / 10,
        )
    };
    let most: usize = (0..panels.len())
        .map(|panel: usize| lines(panel).len())
        .max()
        .unwrap_or(1);
    let height: u32 = most as u32 * LINE + MARGIN;
    let mut strip: Canvas = Canvas::new(drawn as i32, height as i32);
    for panel in 0..panels.len() {
        for (above, line) in (0..).zip(lines(panel).iter().rev()) {
            let middle: u32 = height - (MARGIN + LINE) / 2 - above * LINE;
            strip.heading((left(panel) as i32, middle as i32), line);
        }
    }
    imageops::resize(
        &strip.0,
        width,
        height * width / drawn,
        FilterType::Triangle,
    )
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
