//! Finish: `tripled` should have the GPU multiply each of `values` by 3.
//!
//! This is host code, and the kernel is written already. `triple(launch, &input, &mut output)`
//! launches it, and needs a thread for each element. But a kernel cannot reach the host's memory,
//! so the values must go to the device, and the results must come back.

use std::env;
use std::error::Error;

use cust::memory::DeviceBuffer;
use kernels::{PTX, triple};
use warpwise::{Gpu, Kernels, Launch, blocks_for};

const BLOCK: u32 = 256;

fn tripled(kernels: &Kernels, values: &[u32]) -> warpwise::Result<Vec<u32>> {
    // TODO: copy `values` to the device, launch `triple` in blocks of `BLOCK`, and copy back.
    Ok(vec![0; values.len()])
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
