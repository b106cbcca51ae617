//! `cargo run -p host --example ray-tracer`

use std::error::Error;

use cust::memory::DeviceBuffer;
use glam::Vec3;
use image::ColorType;
use kernels_gpu::ray_tracer::{SPHERES, Sphere, trace_constant};
use warpwise::{Gpu, Kernels, Launch, grid_over, include_ptx};

const SIDE: u32 = 1024;

fn main() -> Result<(), Box<dyn Error>> {
    let gpu: Gpu = Gpu::open()?;
    let kernels: Kernels = gpu.load(include_ptx!("../../ptx/rust/ray-tracer.ptx"))?;

    // A spiral of spheres that grow as they go outwards.
    let sphere = |t: f32| Sphere {
        centre: Vec3::new((20.0 * t).cos(), (20.0 * t).sin(), -0.1) * 440.0 * t,
        radius: 15.0 + 55.0 * t,
        colour: Vec3::new(t, 0.6, 1.0 - t),
    };
    let scene: Vec<Sphere> = (0..60).map(|i| sphere(i as f32 / 60.0)).collect();
    kernels.write_constant(&SPHERES, &scene)?;

    let mut pixels: DeviceBuffer<u32> = DeviceBuffer::zeroed((SIDE * SIDE) as usize)?;
    let launch: Launch = kernels.launch(grid_over(SIDE, SIDE, (16, 16)), (16, 16));
    trace_constant(launch, scene.len(), (&mut pixels, SIDE, SIDE))?;

    let bytes: Vec<u8> = bytemuck::cast_slice(&pixels.as_host_vec()?).to_vec();
    image::save_buffer("spheres.png", &bytes, SIDE, SIDE, ColorType::Rgba8)?;
    println!("Wrote spheres.png");
    Ok(())
}
