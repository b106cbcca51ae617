//! The picture as the CPU draws it. It shares no code with the kernels, works in `f64`, and goes
//! sphere by sphere where they go pixel by pixel.

use glam::DVec2;
use kernels_gpu::ray_tracer::Sphere;

use warpwise_harness::lab::Verdict;
use warpwise_words::grouped;

const BLACK: u32 = u32::from_le_bytes([0, 0, 0, 255]);
/// Rounding may decide the hit in at most one pixel of this many.
const PIXELS_PER_EDGE: usize = 10_000;
/// A few `f32` roundings, relative to what they round.
const SLACK: f64 = 4.0 * f32::EPSILON as f64;

pub struct Reference<'a> {
    spheres: &'a [Sphere],
    width: i64,
    height: i64,
    pixels: Vec<u32>,
}

impl<'a> Reference<'a> {
    pub fn draw(spheres: &'a [Sphere], width: u32, height: u32) -> Self {
        let pixels = vec![BLACK; (width * height) as usize];
        let mut depths = vec![f64::NEG_INFINITY; pixels.len()];
        let (width, height) = (i64::from(width), i64::from(height));
        let mut reference = Self {
            spheres,
            width,
            height,
            pixels,
        };

        for sphere in spheres {
            let (centre, radius) = (sphere.centre.as_dvec3(), f64::from(sphere.radius));
            let covered = |middle: f64, side: i64| {
                let (low, high) = (
                    (middle - radius).floor() as i64,
                    (middle + radius).ceil() as i64,
                );
                (low + side / 2).max(0)..(high + side / 2 + 1).min(side)
            };
            for py in covered(centre.y, height) {
                for px in covered(centre.x, width) {
                    let index = ((height - 1 - py) * width + px) as usize;
                    let dz_squared = dz_squared(
                        sphere,
                        DVec2::new((px - width / 2) as f64, (py - height / 2) as f64),
                    );
                    let dz = dz_squared.sqrt();
                    if dz_squared > 0.0 && centre.z + dz > depths[index] {
                        depths[index] = centre.z + dz;
                        let levels = sphere.colour.as_dvec3() * dz / radius * 255.0;
                        let [r, g, b] = levels.to_array().map(|level| level as u8);
                        reference.pixels[index] = u32::from_le_bytes([r, g, b, 255]);
                    }
                }
            }
        }
        reference
    }

    /// The value is the number of pixels that differ from this picture by more than 1.
    pub fn judge(&self, pixels: &[u32]) -> Verdict {
        let (ok, differing) = (
            self.agree(pixels, &self.pixels),
            differing(pixels, &self.pixels).count(),
        );
        let size = format!("{} × {}", self.width, self.height);
        let shown = match (ok, differing) {
            (true, 0) => format!("{size}, every pixel right"),
            (true, _) => format!("{size}, right but for rounding in {differing} edge pixels"),
            (false, _) => format!("{} pixels are wrong", grouped(differing)),
        };
        Verdict::new(ok, differing, shown)
    }

    /// Whether two pictures of the scene differ only in a few pixels, and those on an edge.
    pub fn agree(&self, a: &[u32], b: &[u32]) -> bool {
        differing(a, b).count() <= a.len().div_ceil(PIXELS_PER_EDGE)
            && differing(a, b).all(|index| self.is_on_an_edge(index as i64))
    }

    /// Whether `f32` could get this pixel's hit wrong: the ray grazes a sphere, or meets the two
    /// nearest at all but the same depth.
    fn is_on_an_edge(&self, index: i64) -> bool {
        let (px, py) = (index % self.width, self.height - 1 - index / self.width);
        let point = DVec2::new((px - self.width / 2) as f64, (py - self.height / 2) as f64);
        let mut depths = Vec::new();
        for sphere in self.spheres {
            let (dz_squared, doubt) = (
                dz_squared(sphere, point),
                SLACK * f64::from(sphere.radius).powi(2) + f64::from(f32::MIN_POSITIVE),
            );
            if dz_squared.abs() <= doubt {
                return true;
            }
            if dz_squared > 0.0 {
                let (dz, z) = (dz_squared.sqrt(), f64::from(sphere.centre.z));
                depths.push((z + dz, doubt / dz + SLACK * z.abs()));
            }
        }
        depths.sort_by(|a, b| b.0.total_cmp(&a.0));
        matches!(depths[..], [first, second, ..] if first.0 - second.0 <= first.1 + second.1)
    }
}

fn dz_squared(sphere: &Sphere, point: DVec2) -> f64 {
    f64::from(sphere.radius).powi(2) - point.distance_squared(sphere.centre.truncate().as_dvec2())
}

/// The pixels in which some channel differs by more than 1.
pub fn differing(a: &[u32], b: &[u32]) -> impl Iterator<Item = usize> {
    (0..a.len())
        .filter(|&index| a[index] != b[index])
        .filter(|&index| {
            let channels = a[index]
                .to_le_bytes()
                .into_iter()
                .zip(b[index].to_le_bytes());
            channels.into_iter().any(|(a, b)| a.abs_diff(b) > 1)
        })
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    #[test]
    fn one_wrong_pixel_off_an_edge_fails() {
        let spheres = [Sphere {
            centre: Vec3::ZERO,
            radius: 50.5,
            colour: Vec3::ONE,
        }];
        let reference = Reference::draw(&spheres, 200, 200);
        let mut pixels = reference.pixels.clone();
        assert!(reference.judge(&pixels).ok);
        pixels[100 * 200 + 100] = BLACK;
        assert!(!reference.judge(&pixels).ok);
    }
}
