//! A block has at most 1,024 threads, so more elements take more blocks. Pass every error on.

use std::env;
use std::error::Error;

use cust::memory::DeviceBuffer;
use kernels::{PTX, triple};
use warpwise::{Gpu, Kernels, Launch, blocks_for};

const BLOCK: u32 = 256;

fn tripled(kernels: &Kernels, values: &[u32]) -> warpwise::Result<Vec<u32>> {
    let input: DeviceBuffer<u32> = DeviceBuffer::from_slice(values)?;
    let mut output: DeviceBuffer<u32> = DeviceBuffer::zeroed(values.len())?;
    let launch: Launch = kernels.launch(blocks_for(values.len(), BLOCK), BLOCK);
    triple(launch, &input, &mut output)?;
    Ok(output.as_host_vec()?)
}

/// Each argument is a number of values to try.
fn main() -> Result<(), Box<dyn Error>> {
    let gpu: Gpu = Gpu::open()?;
    let kernels: Kernels = gpu.load(PTX)?;
    for argument in env::args().skip(1) {
        let len: u32 = argument.parse()?;
        let values: Vec<u32> = (1..=len).collect();
        let sum: u32 = tripled(&kernels, &values)?.iter().sum();
        println!("1 to {len}, tripled, add up to {sum}");
    }
    Ok(())
}
