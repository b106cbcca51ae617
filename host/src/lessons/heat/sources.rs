//! The parts of the plate that are held at a fixed temperature.

use anyhow::Result;
use image::{Pixel, RgbImage};

use warpwise_harness::error::bad_input;
use warpwise_words::grouped;

const HOT: f32 = 1.0;
const COLD: f32 = 0.0001;
/// A picture is no source where it is darker than this. JPEG's black is never quite black.
const DARK: u8 = 16;
/// The CPU checks thousands of steps of every cell, and the animation keeps every frame.
const MOST_CELLS: u32 = 4096 * 4096;

/// Left, top, right and bottom, in 32nds of the plate. A rectangle with no size is a point.
const RECTANGLES: [([u32; 4], f32); 7] = [
    ([8, 10, 16, 18], HOT),
    ([0, 26, 6, 32], HOT),
    ([20, 22, 28, 23], HOT),
    ([26, 6, 26, 6], HOT),
    ([17, 8, 18, 16], COLD),
    ([23, 24, 25, 28], COLD),
    ([12, 19, 12, 19], COLD),
];

pub struct Sources {
    pub width: u32,
    pub height: u32,
    /// Row by row; 0 where there is no source.
    pub temperatures: Vec<f32>,
}

impl Sources {
    pub fn standard(width: u32, height: u32) -> Result<Self> {
        let mut sources = Self::none(width, height)?;
        let span = |from: u32, to: u32, side: u32| {
            from * side / 32..(to * side / 32).max(from * side / 32 + 1)
        };
        for ([left, top, right, bottom], temperature) in RECTANGLES {
            for y in span(top, bottom, height) {
                for x in span(left, right, width) {
                    sources.temperatures[(y * width + x) as usize] = temperature;
                }
            }
        }
        Ok(sources)
    }

    /// The brighter, the hotter.
    pub fn from_picture(picture: &RgbImage) -> Result<Self> {
        let mut sources = Self::none(picture.width(), picture.height())?;
        for (temperature, pixel) in sources.temperatures.iter_mut().zip(picture.pixels()) {
            let [brightness] = pixel.to_luma().0;
            if brightness >= DARK {
                *temperature = f32::from(brightness) / 255.0;
            }
        }
        Ok(sources)
    }

    fn none(width: u32, height: u32) -> Result<Self> {
        if width * height > MOST_CELLS {
            return Err(bad_input!(
                "a plate of {width} × {height} is past the limit of {} cells",
                grouped(MOST_CELLS)
            ));
        }
        Ok(Self {
            width,
            height,
            temperatures: vec![0.0; (width * height) as usize],
        })
    }
}
