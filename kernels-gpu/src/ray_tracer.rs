//! A ray tracer: one thread a pixel, and every thread reads every sphere.
//!
//! - `global`: the spheres are in an ordinary buffer.
//! - `constant`: in constant memory, which hands one value to a whole warp at once.
//! - `shared`: each block copies them to shared memory, a batch at a time.
//! - `tuned`: each warp skips the spheres that miss its tile (`ray_tracer/tuned.rs`).
//!
//! Constant memory was once the fast choice. On today's GPUs ordinary loads are cached as well, and
//! a scene too large for its small cache makes it the slowest by far (docs/bench.md).

mod optics;
mod tuned;

use warpwise_kit::prelude::*;

use optics::Ray;
pub use optics::Sphere;
pub use tuned::{TILE_ROWS, trace_tuned};

/// As many as fit in the 64 KiB of constant memory.
pub const CONSTANT_SPHERES: usize = 65_536 / size_of::<Sphere>();

/// How many spheres a block holds in shared memory at a time.
const BATCH: usize = 256;

#[constant]
pub static SPHERES: [Sphere; CONSTANT_SPHERES];

#[kernel]
pub fn trace_global(spheres: &[Sphere], pixels: PerPixel<u32>) {
    let (width, height): (u32, u32) = pixels.size();
    // The grid is whole blocks, so it may hang over the edges of the picture.
    if let Some((x, row, pixel)) = pixels.own() {
        let ray: Ray = Ray::through(x, row, width, height);
        *pixel = spheres.iter().fold(ray, Ray::meet).pixel();
    }
}

/// As `trace_global`, with the first `count` of `SPHERES`.
#[kernel]
pub fn trace_constant(count: usize, pixels: PerPixel<u32>) {
    let (width, height): (u32, u32) = pixels.size();
    if let Some((x, row, pixel)) = pixels.own() {
        let ray: Ray = Ray::through(x, row, width, height);
        *pixel = SPHERES[..count].iter().fold(ray, Ray::meet).pixel();
    }
}

/// As `trace_global`. Threads outside the picture stay, because they have spheres to copy.
#[kernel]
pub fn trace_shared(spheres: &[Sphere], pixels: PerPixel<u32>, nearby: Shared<[Sphere; BATCH]>) {
    let (width, height): (u32, u32) = pixels.size();
    let (x, row): (u32, u32) = thread::index_2d().into_tuple();

    let mut ray: Ray = Ray::through(x, row, width, height);
    let mut nearby: Reusable<[Sphere; BATCH]> = nearby.reusable();
    for batch in spheres.chunks(BATCH) {
        // This barrier keeps a fast thread from copying over a batch that a slow one still reads.
        let copies: Filled<Sphere> = sync(nearby.reuse()).fill(batch.len(), |i| batch[i]);
        let copies: &[Sphere] = sync(copies);
        // A counter of 32 bits takes half the instructions.
        for i in 0..copies.len() as u32 {
            let sphere: Sphere = copies[i as usize];
            ray = ray.meet(&sphere);
        }
    }
    if let Some((_, _, pixel)) = pixels.own() {
        *pixel = ray.pixel();
    }
}
