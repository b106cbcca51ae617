//! Where the spheres come from.

use std::path::Path;

use anyhow::Result;
use glam::Vec3;
use kernels_gpu::ray_tracer::Sphere;
use rand::{Rng, RngExt};

use warpwise_harness::error::bad_input;
use warpwise_harness::input;
use warpwise_words::grouped;

pub const MOST_SPHERES: usize = 100_000;
/// Much beyond this, an `f32` cannot tell one pixel's distance from the next one's.
const FARTHEST: f32 = 1e6;

pub fn random(count: usize, spread: f32, mut random: impl Rng) -> Vec<Sphere> {
    let sphere = |_| Sphere {
        colour: Vec3::from([(); 3].map(|()| random.random_range(0.0..1.0))),
        centre: Vec3::from([(); 3].map(|()| random.random_range(-500.0..500.0)))
            * Vec3::new(spread, spread, 1.0),
        radius: random.random_range(20.0..120.0),
    };
    (0..count).map(sphere).collect()
}

pub fn read(path: &Path, note: impl Fn(String)) -> Result<Vec<Sphere>> {
    let columns = ["x", "y", "z", "radius", "r", "g", "b"];
    let spheres = input::read_named_columns(path, columns, note, |[x, y, z, radius, r, g, b]| {
        if radius <= 0.0 {
            return Err(format!("the radius is {radius}, but must be above 0"));
        }
        if let Some(far) = [x, y, z, radius]
            .into_iter()
            .find(|value| value.abs() > FARTHEST)
        {
            return Err(format!(
                "{far:e} is past the limit of {} for a position or radius",
                grouped(FARTHEST)
            ));
        }
        if let Some(level) = [r, g, b]
            .into_iter()
            .find(|level| !(0.0..=1.0).contains(level))
        {
            return Err(format!("a colour is {level}, but colours go from 0 to 1"));
        }
        Ok(Sphere {
            centre: Vec3::new(x, y, z),
            radius,
            colour: Vec3::new(r, g, b),
        })
    })?;
    if spheres.len() > MOST_SPHERES {
        return Err(bad_input!(
            "{} is past the limit of {} spheres",
            path.display(),
            grouped(MOST_SPHERES)
        ));
    }
    Ok(spheres)
}
