use cust::memory::DeviceBuffer;
use kernels_gpu::host_memory::triple;
use warpwise::{Launch, Result};

pub fn host_pointer(launch: Launch, output: &mut DeviceBuffer<u32>) -> Result<()> {
    let on_host: Vec<u32> = vec![1; 1000];
    triple(launch, &on_host, output)
}

fn main() {}
