use cust::memory::DeviceBuffer;
use kernels_gpu::vector_add::add_thread_per_element;
use warpwise::{Kernels, Result};

pub fn block_too_large(kernels: &Kernels, a: &DeviceBuffer<i32>) -> Result<()> {
    let mut c: DeviceBuffer<i32> = DeviceBuffer::zeroed(1000)?;
    add_thread_per_element(kernels.launch(1, 2000), a, a, &mut c)
}
