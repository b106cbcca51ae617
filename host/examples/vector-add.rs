//! `cargo run -p host --example vector-add`

use cust::memory::DeviceBuffer;
use kernels_gpu::vector_add::add_thread_per_element;
use warpwise::{Gpu, Kernels, Launch, blocks_for, include_ptx};

fn main() -> warpwise::Result<()> {
    let gpu: Gpu = Gpu::open()?;
    let kernels: Kernels = gpu.load(include_ptx!("../../ptx/rust/vector-add.ptx"))?;

    let ramp: Vec<i32> = (0..100_000).collect();
    let a: DeviceBuffer<i32> = DeviceBuffer::from_slice(&ramp)?;
    let b: DeviceBuffer<i32> = DeviceBuffer::from_slice(&vec![7; ramp.len()])?;
    let mut c: DeviceBuffer<i32> = DeviceBuffer::zeroed(ramp.len())?;

    let launch: Launch = kernels.launch(blocks_for(c.len(), 256), 256);
    add_thread_per_element(launch, &a, &b, &mut c)?;

    assert!(c.as_host_vec()?.into_iter().eq(7..100_007));
    println!("All {} sums are right.", c.len());
    Ok(())
}
