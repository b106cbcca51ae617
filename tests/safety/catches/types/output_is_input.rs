use cust::memory::DeviceBuffer;
use kernels_gpu::transpose::transpose_naive;
use warpwise::{Launch, Result};

pub fn output_is_input(launch: Launch, mut matrix: DeviceBuffer<u32>) -> Result<()> {
    transpose_naive(launch, &matrix, (&mut matrix, 1024, 1024))
}

fn main() {}
