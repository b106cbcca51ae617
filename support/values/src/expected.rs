//! A file that says what a buffer should become.

use std::path::Path;

use anyhow::{Result, ensure};
use warpwise_harness::input::Data;

use crate::compare::{Mismatch, Tolerance};
use crate::contents::Contents;
use crate::inputs::{Inputs, check_shape};
use crate::picture::{self, Levels};

pub struct Expected(Data<u8>);

impl Expected {
    /// Only the buffer's type and shape are looked at, so this can come before the launch.
    pub fn read(buffer: &Contents, path: &Path, inputs: &mut Inputs) -> Result<Self> {
        let data: Data<u8> = inputs.read(buffer.element, path, &buffer.shape)?;
        match &data {
            Data::Numbers { shape, .. } => check_shape(&buffer.shape, shape)?,
            Data::Picture(picture) => {
                let [height, width, _]: [usize; 3] = picture::extent(buffer)?;
                let (across, down): (u32, u32) = picture.dimensions();
                ensure!(
                    (across as usize, down as usize) == (width, height),
                    "the picture is {across} wide and {down} high, but `{}` is {width} wide and {height} high",
                    buffer.name
                );
            }
        }
        Ok(Self(data))
    }

    /// A picture is compared with the one that the buffer would be saved as, level by level.
    pub fn compare(&self, buffer: &Contents, tolerance: Tolerance) -> Result<Option<Mismatch>> {
        Ok(match &self.0 {
            Data::Numbers { values, .. } => buffer.compare(values, tolerance),
            Data::Picture(picture) => {
                let found: Contents = Levels::of(buffer, !picture::is_grey(picture))?.contents;
                let step: usize = picture.len() / found.len;
                let levels: Vec<u8> = picture.iter().copied().step_by(step).collect();
                found.compare(&levels, tolerance)
            }
        })
    }
}
