//! The host must wait for the stream before it reads what the stream's last copy writes.

use std::env;
use std::error::Error;

use cust::memory::{AsyncCopyDestination, DeviceBuffer, LockedBuffer};
use cust::stream::{Stream, StreamFlags};
use kernels::{PTX, triple};
use warpwise::{Gpu, Kernels, Launch, blocks_for};

const BLOCK: u32 = 256;

fn tripled(kernels: &Kernels, values: &[u32]) -> warpwise::Result<Vec<u32>> {
    let mut pinned: LockedBuffer<u32> = LockedBuffer::from_slice(values)?;
    let mut input: DeviceBuffer<u32> = DeviceBuffer::zeroed(values.len())?;
    let mut output: DeviceBuffer<u32> = DeviceBuffer::zeroed(values.len())?;
    let stream: Stream = Stream::new(StreamFlags::DEFAULT, None)?;
    let launch: Launch = kernels.launch(blocks_for(values.len(), BLOCK), BLOCK);

    // SAFETY: the stream keeps these in order, and the host leaves the buffers alone meanwhile.
    unsafe {
        input.async_copy_from(pinned.as_slice(), &stream)?;
        triple(launch.in_stream(&stream), &input, &mut output)?;
        output.async_copy_to(pinned.as_mut_slice(), &stream)?;
    }
    stream.synchronize()?;
    Ok(pinned.to_vec())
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
