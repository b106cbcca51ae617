use std::borrow::Cow;
use std::collections::HashMap;
use std::io::Write;

use anyhow::{Context, Result};
use gif::{Encoder, Frame, Repeat};

/// A whole animation lasts about this long, in hundredths of a second.
const DURATION: usize = 300;

/// Frames for a GIF, which has at most 256 colours. They are kept as one byte a pixel.
pub struct Animation {
    width: u32,
    height: u32,
    palette: Vec<u32>,
    indices: HashMap<u32, u8>,
    frames: Vec<Vec<u8>>,
}

impl Animation {
    pub fn new(width: u32, height: u32) -> Self {
        Self {
            width,
            height,
            palette: Vec::new(),
            indices: HashMap::new(),
            frames: Vec::new(),
        }
    }

    /// Takes one RGBA word a pixel. Colours beyond the first 256 all become the last of those.
    pub fn add(&mut self, pixels: &[u32]) {
        let mut frame = Vec::with_capacity(pixels.len());
        for run in pixels.chunk_by(|a, b| a == b) {
            let index = *self.indices.entry(run[0]).or_insert_with(|| {
                if self.palette.len() < 256 {
                    self.palette.push(run[0]);
                }
                (self.palette.len() - 1) as u8
            });
            frame.resize(frame.len() + run.len(), index);
        }
        self.frames.push(frame);
    }

    pub fn write(&self, file: impl Write) -> Result<()> {
        let side = |pixels: u32| u16::try_from(pixels).context("a GIF cannot be so large");
        let (width, height) = (side(self.width)?, side(self.height)?);
        let palette = self
            .palette
            .iter()
            .flat_map(|colour| colour.to_le_bytes().into_iter().take(3));
        let mut encoder = Encoder::new(file, width, height, &palette.collect::<Vec<_>>())?;
        encoder.set_repeat(Repeat::Infinite)?;
        for frame in &self.frames {
            let (delay, buffer) = (
                (DURATION / self.frames.len()) as u16,
                Cow::Borrowed(&frame[..]),
            );
            encoder.write_frame(&Frame {
                width,
                height,
                delay,
                buffer,
                ..Frame::default()
            })?;
        }
        encoder.into_inner()?;
        Ok(())
    }
}
