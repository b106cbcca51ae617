//! `cargo run -p host --example dot`

use cust::memory::DeviceBuffer;
use kernels_gpu::dot::dot_shared;
use warpwise::{Gpu, Kernels, include_ptx};

const BLOCKS: u32 = 32;

fn main() -> warpwise::Result<()> {
    let gpu: Gpu = Gpu::open()?;
    let kernels: Kernels = gpu.load(include_ptx!("../../ptx/rust/dot.ptx"))?;

    let ramp: Vec<f32> = (0..33 * 1024).map(|i| i as f32).collect();
    let a: DeviceBuffer<f32> = DeviceBuffer::from_slice(&ramp)?;
    let mut partials: DeviceBuffer<f32> = DeviceBuffer::zeroed(BLOCKS as usize)?;

    // Each block adds up its share of the products. The host adds up the blocks.
    dot_shared(kernels.launch(BLOCKS, 256), &a, &a, &mut partials)?;
    let found: f64 = partials.as_host_vec()?.into_iter().map(f64::from).sum();

    // An `f32` rounds at every step, so the two can only be close.
    let exact: f64 = ramp.iter().map(|&x| f64::from(x).powi(2)).sum();
    assert!((found - exact).abs() < exact * 1e-6);
    println!("The dot product is {found:.5e}, and should be {exact:.5e}.");
    Ok(())
}
