use cust::memory::DeviceBuffer;
use kernels_gpu::vector_add::add_thread_per_element;
use warpwise::{Kernels, Result};

pub fn buffer_too_short(kernels: &Kernels, a: &DeviceBuffer<i32>) -> Result<()> {
    let mut c: DeviceBuffer<i32> = DeviceBuffer::zeroed(1000 / 4)?;
    add_thread_per_element(kernels.launch(4, 256), a, a, &mut c)
}
