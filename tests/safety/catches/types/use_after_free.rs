use cust::memory::DeviceBuffer;
use kernels_gpu::host_memory::triple;
use warpwise::{Launch, Result};

pub fn use_after_free(launch: Launch, input: &DeviceBuffer<u32>) -> Result<()> {
    let mut output: DeviceBuffer<u32> = DeviceBuffer::zeroed(1000)?;
    drop(output);
    triple(launch, input, &mut output)
}

fn main() {}
