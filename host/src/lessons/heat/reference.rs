//! The plate as the CPU works it out, in `f64`.

use super::sources::Sources;
use warpwise_harness::lab::Verdict;

pub struct Reference {
    plate: Vec<f64>,
    steps: u32,
}

impl Reference {
    pub fn after(steps: u32, sources: &Sources) -> Self {
        let (width, height) = (sources.width as usize, sources.height as usize);
        let fixed = (0..)
            .zip(&sources.temperatures)
            .filter(|(_, source)| **source != 0.0);
        let fixed: Vec<(usize, f64)> = fixed.map(|(cell, &source)| (cell, source.into())).collect();

        let (mut old, mut new) = (vec![0.0; width * height], vec![0.0; width * height]);
        for _ in 0..steps {
            fixed.iter().for_each(|&(cell, source)| old[cell] = source);
            let row = |y: usize| &old[y.min(height - 1) * width..][..width];
            for (y, new) in new.chunks_mut(width).enumerate() {
                mean_of_neighbours(row(y.saturating_sub(1)), row(y), row(y + 1), new);
            }
            std::mem::swap(&mut old, &mut new);
        }
        Self { plate: old, steps }
    }

    /// The value is the mean temperature.
    pub fn judge(&self, plate: &[f32], pixels: &[u32]) -> Verdict {
        // A step adds at most four roundings to a cell's error, and never magnifies it.
        let bound = f64::from(self.steps) * 2.0 * f64::from(f32::EPSILON);
        let mean = plate.iter().map(|&cell| f64::from(cell)).sum::<f64>() / plate.len() as f64;
        Verdict::all_agree(plate, &self.plate, |&found, exact| {
            (f64::from(found) - exact).abs() <= bound
        })
        .and(Verdict::all_agree(pixels, plate, |&pixel, &temperature| {
            pixel == colour(temperature)
        }))
        .with_value(mean)
    }
}

/// With a rate of 0.25, that is all a step comes to.
fn mean_of_neighbours(above: &[f64], row: &[f64], below: &[f64], means: &mut [f64]) {
    let last = row.len() - 1;
    for x in [0, last] {
        means[x] = (row[x.saturating_sub(1)] + row[last.min(x + 1)] + above[x] + below[x]) / 4.0;
    }
    for (((mean, sides), above), below) in means[1..]
        .iter_mut()
        .zip(row.windows(3))
        .zip(&above[1..])
        .zip(&below[1..])
    {
        *mean = (sides[0] + sides[2] + above + below) / 4.0;
    }
}

/// Red fills up first, then green, then blue.
pub fn colour(temperature: f32) -> u32 {
    let level = 3 * (temperature.sqrt() * 255.0) as u32;
    let [r, g, b] = [0, 255, 510].map(|start| level.saturating_sub(start).min(255) as u8);
    u32::from_le_bytes([r, g, b, 255])
}
