//! What gets filtered.

use std::ops::Range;

use image::{Rgb, RgbImage};

/// Values from 0 to 1: one plane if grey, else all of red, then of green, then of blue.
pub struct Planes {
    pub width: u32,
    pub height: u32,
    pub values: Vec<f32>,
}

impl Planes {
    /// A slow wave with a fast one on top.
    pub fn signal(samples: usize) -> Self {
        let sample = |i| 0.5 + 0.4 * (i as f32 / 100.0).sin() + 0.1 * (i as f32).sin();
        Self {
            width: samples as u32,
            height: 1,
            values: (0..samples).map(sample).collect(),
        }
    }

    /// Rings that grow finer outwards, on a chequerboard: a blur wipes out the fine ones first.
    pub fn test_card(width: u32, height: u32) -> Self {
        let side = width.min(height) as f32;
        let value = |pixel: u32| {
            let (x, y) = (pixel % width, pixel / width);
            let radius = (x as f32 - width as f32 / 2.0).hypot(y as f32 - height as f32 / 2.0);
            match radius < 0.42 * side {
                true => 0.5 + 0.4 * (2.0 * radius * radius / side).cos(),
                false => 0.3 + 0.4 * ((x / 32 + y / 32) % 2) as f32,
            }
        };
        Self {
            width,
            height,
            values: (0..width * height).map(value).collect(),
        }
    }

    pub fn from_picture(picture: &RgbImage) -> Self {
        let is_grey = picture.pixels().all(|&Rgb([r, g, b])| r == g && g == b);
        let plane = |channel| {
            picture
                .pixels()
                .map(move |pixel| f32::from(pixel[channel]) / 255.0)
        };
        let values = (0..if is_grey { 1 } else { 3 }).flat_map(plane).collect();
        Self {
            width: picture.width(),
            height: picture.height(),
            values,
        }
    }

    pub fn pixels(&self) -> usize {
        (self.width * self.height) as usize
    }

    /// Where each plane lies in `values`.
    pub fn ranges(&self) -> impl Iterator<Item = Range<usize>> {
        let pixels: usize = self.pixels();
        (0..self.values.len())
            .step_by(pixels)
            .map(move |start: usize| start..start + pixels)
    }

    pub fn to_picture(&self) -> RgbImage {
        let plane: usize = self.pixels();
        RgbImage::from_fn(self.width, self.height, |x, y| {
            // With one plane, all three channels wrap round to it.
            let value = |channel| {
                self.values[(channel * plane + (y * self.width + x) as usize) % self.values.len()]
            };
            Rgb([0, 1, 2].map(|channel| (value(channel) * 255.0).round() as u8))
        })
    }
}
