//! The filters, and what they give on the CPU.

use kernels_gpu::convolution::Sides;

use super::planes::Planes;

/// Weights are laid over the picture as they are written here.
pub struct Filter {
    pub name: &'static str,
    rows: &'static [&'static [i8]],
}

pub const SMOOTH: Filter = Filter {
    name: "signal",
    rows: &[&[1, 2, 3, 4, 5, 4, 3, 2, 1]],
};

/// Lopsided, so that a kernel which mirrors it is caught.
pub const EMBOSS: Filter = Filter {
    name: "3x3",
    rows: &[&[-2, -1, 0], &[-1, 1, 1], &[0, 1, 2]],
};

pub const BLUR: Filter = Filter {
    name: "5x5",
    rows: &[
        &[1, 2, 3, 2, 1],
        &[2, 4, 6, 4, 2],
        &[3, 6, 9, 6, 3],
        &[2, 4, 6, 4, 2],
        &[1, 2, 3, 2, 1],
    ],
};

impl Filter {
    /// Row by row, scaled to add up to 1 so that a picture keeps its brightness.
    pub fn weights(&self) -> Vec<f32> {
        let weights = self.rows.concat().into_iter().map(f32::from);
        let total: f32 = weights.clone().sum();
        weights.map(|weight| weight / total).collect()
    }

    pub fn sides(&self) -> Sides {
        Sides {
            width: self.rows[0].len() as u32,
            height: self.rows.len() as u32,
        }
    }

    /// Inputs are at most 1, and no product is rounded more often than there are weights.
    pub fn error_bound(&self) -> f64 {
        let magnitudes = self
            .rows
            .iter()
            .flat_map(|row| row.iter())
            .map(|&weight| f64::from(weight));
        let (count, total) = (magnitudes.clone().count(), magnitudes.clone().sum::<f64>());
        let magnitude = magnitudes.map(f64::abs).sum::<f64>() / total;
        (count + 1) as f64 * magnitude * f64::from(f32::EPSILON) / 2.0
    }

    pub fn apply_on_cpu(&self, planes: &Planes) -> Vec<f64> {
        let (width, height): (i32, i32) = (planes.width as i32, planes.height as i32);
        let (filter_width, filter_height): (i32, i32) =
            (self.rows[0].len() as i32, self.rows.len() as i32);
        let weights: Vec<f32> = self.weights();
        let filtered = |plane: &[f32], pixel: i32| -> f64 {
            let product = |(k, &weight): (i32, &f32)| {
                let x = (pixel % width + k % filter_width - filter_width / 2).clamp(0, width - 1);
                let y = (pixel / width + k / filter_width - filter_height / 2).clamp(0, height - 1);
                f64::from(weight) * f64::from(plane[(y * width + x) as usize])
            };
            (0..).zip(&weights).map(product).sum()
        };
        let planes = planes.values.chunks(planes.pixels());
        planes
            .flat_map(|plane| (0..width * height).map(move |pixel| filtered(plane, pixel)))
            .collect()
    }
}
