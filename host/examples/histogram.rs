//! `cargo run -p host --example histogram`

use cust::memory::DeviceBuffer;
use kernels_gpu::histogram::{BINS, histogram_shared};
use warpwise::{Gpu, Kernels, Launch, include_ptx};

fn main() -> warpwise::Result<()> {
    let gpu: Gpu = Gpu::open()?;
    let kernels: Kernels = gpu.load(include_ptx!("../../ptx/rust/histogram.ptx"))?;

    let text: Vec<u8> = b"many threads add to the same few counters ".repeat(25_000);
    let bytes: DeviceBuffer<u8> = DeviceBuffer::from_slice(&text)?;
    let mut bins: DeviceBuffer<u32> = DeviceBuffer::zeroed(BINS)?;

    let launch: Launch = kernels.launch(gpu.blocks_to_fill(text.len(), 256), 256);
    histogram_shared(launch, &bytes, &mut bins)?;
    let counts: Vec<u32> = bins.as_host_vec()?;

    let mut expected: [u32; BINS] = [0; BINS];
    for byte in text {
        expected[usize::from(byte)] += 1;
    }
    assert_eq!(counts, expected);
    println!("The letter e comes {} times.", counts[usize::from(b'e')]);
    Ok(())
}
