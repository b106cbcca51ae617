use std::borrow::Cow;
use std::collections::HashMap;
use std::io::Write;

use anyhow::{Context, Result};
use gif::{Encoder, Frame, Repeat};
use image::{Rgb, RgbImage, imageops};

/// A whole animation lasts about this long, in hundredths of a second.
const DURATION: usize = 300;
const WHITE: Rgb<u8> = Rgb([255; 3]);

/// Frames for a GIF, which has at most 256 colours. They are kept as one byte a pixel.
pub struct Animation {
    width: u32,
    height: u32,
    palette: Vec<u32>,
    indices: HashMap<u32, u8>,
    frames: Vec<Vec<u8>>,
    /// What stands still under the frames: its width, which is at least theirs, and its pixels.
    footer: (u32, Vec<u8>),
}

impl Animation {
    pub fn new(width: u32, height: u32) -> Self {
        Self {
            width,
            height,
            palette: Vec::new(),
            indices: HashMap::new(),
            frames: Vec::new(),
            footer: (width, Vec::new()),
        }
    }

    /// Takes one RGBA word a pixel. A colour beyond the first 256 becomes the nearest of those.
    pub fn add(&mut self, pixels: &[u32]) {
        let frame: Vec<u8> = self.indexed(pixels);
        self.frames.push(frame);
    }

    /// Call it after the last frame, so that the frames have first choice of colours.
    pub fn with_footer(mut self, picture: &RgbImage) -> Self {
        let width: u32 = self.width.max(picture.width());
        let mut footer: RgbImage = RgbImage::from_pixel(width, picture.height(), WHITE);
        imageops::replace(&mut footer, picture, 0, 0);
        let word = |&Rgb([r, g, b]): &Rgb<u8>| u32::from_le_bytes([r, g, b, 255]);
        self.footer = (
            width,
            self.indexed(&Vec::from_iter(footer.pixels().map(word))),
        );
        self
    }

    pub fn write(&self, file: impl Write) -> Result<()> {
        let side = |pixels: usize| u16::try_from(pixels).context("a GIF cannot be so large");
        let (whole_width, footer): (usize, &[u8]) = (self.footer.0 as usize, &self.footer.1);
        let width: u16 = side(whole_width)?;
        let height: u16 = side(self.height as usize + footer.len() / whole_width)?;
        let palette =
            (self.palette.iter()).flat_map(|colour: &u32| colour.to_le_bytes().into_iter().take(3));
        let mut encoder: Encoder<_> = Encoder::new(file, width, height, &Vec::from_iter(palette))?;
        encoder.set_repeat(Repeat::Infinite)?;
        for (number, frame) in self.frames.iter().enumerate() {
            let mut shown: Frame = Frame {
                width: side(self.width as usize)?,
                height: side(self.height as usize)?,
                delay: (DURATION / self.frames.len()) as u16,
                buffer: Cow::Borrowed(frame),
                ..Frame::default()
            };
            // Each later frame is drawn over this one, and leaves the footer as it is.
            if let (0, Some(&paper)) = (number, footer.last()) {
                let mut whole: Vec<u8> = Vec::new();
                for row in frame.chunks(self.width as usize) {
                    whole.extend(row);
                    whole.resize(whole.len().next_multiple_of(whole_width), paper);
                }
                whole.extend(footer);
                (shown.width, shown.height, shown.buffer) = (width, height, whole.into());
            }
            encoder.write_frame(&shown)?;
        }
        encoder.into_inner()?;
        Ok(())
    }

    fn indexed(&mut self, pixels: &[u32]) -> Vec<u8> {
        let mut indices: Vec<u8> = Vec::with_capacity(pixels.len());
        for run in pixels.chunk_by(|a: &u32, b: &u32| a == b) {
            let index: u8 = *self.indices.entry(run[0]).or_insert_with(|| {
                if self.palette.len() < 256 {
                    self.palette.push(run[0]);
                }
                nearest(&self.palette, run[0])
            });
            indices.resize(indices.len() + run.len(), index);
        }
        indices
    }
}

fn nearest(palette: &[u32], colour: u32) -> u8 {
    let distance = |index: &usize| -> u32 {
        let pairs = (palette[*index].to_le_bytes().into_iter()).zip(colour.to_le_bytes());
        pairs.map(|(a, b): (u8, u8)| u32::from(a.abs_diff(b))).sum()
    };
    (0..palette.len()).min_by_key(distance).unwrap_or(0) as u8
}
