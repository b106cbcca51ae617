//! Most spheres miss most pixels, so the gain is in not testing them at all.
//!
//! A warp takes a tile 32 pixels wide, one column a lane. Its lanes test 32 spheres against the
//! whole tile at once, one each, and vote. Only the spheres that touch the tile are traced, and
//! with a rough square root and reciprocal.

use glam::{Vec2, Vec3, Vec3Swizzles};
use warpwise_kit::prelude::*;
use warpwise_kit::{Slot, rough};

use super::optics::{Ray, Sphere};
use crate::pixel::pixel_of_levels;

/// The height of a warp's tile, and so the pixels a thread.
pub const TILE_ROWS: usize = 4;

/// # Safety
/// Blocks are 32 threads wide, and the grid is the smallest with a thread for every `TILE_ROWS` rows.
#[kernel(dimensions = 2)]
pub unsafe fn trace_tuned(
    spheres: &[Sphere],
    pixels: &[Slot<u32>],
    width: u32,
    height: u32,
    warp: Warp,
) {
    let (x, tile_row) = thread::index_2d().into_tuple();
    let (lane, top) = (thread::thread_idx_x(), tile_row * TILE_ROWS as u32);
    let mut column = Column::under(Ray::through(x, top, width, height).point);

    let lowest = column.top - Vec2::new(lane as f32, (TILE_ROWS - 1) as f32);
    let highest = Vec2::new(lowest.x + (LANES - 1) as f32, column.top.y);
    // A sphere touches the tile if it covers the tile's point nearest to its centre.
    let touches = |sphere: &Sphere| {
        let x = sphere.centre.x.max(lowest.x).min(highest.x);
        let y = sphere.centre.y.max(lowest.y).min(highest.y);
        sphere.hit(Vec2::new(x, y)).is_some()
    };

    let mut first = 0;
    while first < spheres.len() as u32 {
        let own = spheres.get((first + lane) as usize);
        // Every lane must vote, even one outside the picture.
        let mut votes: u32 = warp.ballot(own.is_some_and(touches));
        // From the lowest bit up, which keeps the spheres in order.
        while votes != 0 {
            // SAFETY: a lane votes only for a sphere that exists.
            column
                .meet(*unsafe { spheres.get_unchecked((first + votes.trailing_zeros()) as usize) });
            votes &= votes - 1;
        }
        first += LANES as u32;
    }

    for (levels, row) in column.levels.into_iter().zip(top..) {
        if x < width
            && let Some(pixel) = pixels.get((row * width + x) as usize)
        {
            // SAFETY: each thread writes its own pixels.
            unsafe { pixel.set(pixel_of_levels(levels)) };
        }
    }
}

/// A thread's rays, one below the other.
struct Column {
    top: Vec2,
    depths: [f32; TILE_ROWS],
    levels: [Vec3; TILE_ROWS],
}

impl Column {
    fn under(top: Vec2) -> Self {
        Self {
            top,
            depths: [f32::NEG_INFINITY; TILE_ROWS],
            levels: [Vec3::ZERO; TILE_ROWS],
        }
    }

    /// As `Ray::meet`, for each ray. The rough maths is off by far less than one level.
    fn meet(&mut self, sphere: Sphere) {
        let tint = sphere.colour * (255.0 * rough::reciprocal(sphere.radius));
        for down in 0..TILE_ROWS {
            let point = Vec2::new(self.top.x, self.top.y - down as f32);
            let dz_squared =
                sphere.radius * sphere.radius - point.distance_squared(sphere.centre.xy());
            let dz = rough::sqrt(dz_squared);
            // `&` takes no branch, where `&&` would.
            if (dz_squared > 0.0) & (sphere.centre.z + dz > self.depths[down]) {
                self.depths[down] = sphere.centre.z + dz;
                self.levels[down] = tint * dz;
            }
        }
    }
}
