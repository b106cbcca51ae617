use cust::memory::DeviceBuffer;
use kernels_gpu::histogram::histogram_global;
use warpwise::{Launch, Result};

pub fn count_into_bins(launch: Launch, bytes: &DeviceBuffer<u8>) -> Result<()> {
    let mut bins: DeviceBuffer<u32> = DeviceBuffer::uninitialized(256)?;
    histogram_global(launch, bytes, &mut bins)
}

fn main() {}
