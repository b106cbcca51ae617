//! An event marks a place in one stream, and another stream can wait for it. The host need not.

use std::env;
use std::error::Error;

use cust::event::{Event, EventFlags};
use cust::memory::{AsyncCopyDestination, DeviceBuffer, LockedBuffer};
use cust::stream::{Stream, StreamFlags, StreamWaitEventFlags};
use kernels::{PTX, triple};
use warpwise::{Gpu, Kernels, Launch, blocks_for};

const BLOCK: u32 = 256;

fn tripled(kernels: &Kernels, values: &[u32]) -> warpwise::Result<Vec<u32>> {
    let pinned: LockedBuffer<u32> = LockedBuffer::from_slice(values)?;
    let mut input: DeviceBuffer<u32> = DeviceBuffer::zeroed(values.len())?;
    let mut output: DeviceBuffer<u32> = DeviceBuffer::zeroed(values.len())?;
    let copies: Stream = Stream::new(StreamFlags::DEFAULT, None)?;
    let work: Stream = Stream::new(StreamFlags::DEFAULT, None)?;
    let launch: Launch = kernels.launch(blocks_for(values.len(), BLOCK), BLOCK);

    // SAFETY: nothing else uses either buffer until the copy is done.
    unsafe { input.async_copy_from(pinned.as_slice(), &copies)? };
    let arrived: Event = Event::new(EventFlags::DEFAULT)?;
    arrived.record(&copies)?;
    work.wait_event(arrived, StreamWaitEventFlags::DEFAULT)?;
    // SAFETY: the kernel comes after the copy, and the host waits before it reads `output`.
    unsafe { triple(launch.in_stream(&work), &input, &mut output)? };
    work.synchronize()?;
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
