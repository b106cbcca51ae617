use cust::memory::DeviceBuffer;
use kernels_gpu::vector_add::add_thread_per_element;
use warpwise::{Kernels, Result};

pub fn grid_rounded_down(kernels: &Kernels, a: &DeviceBuffer<i32>) -> Result<()> {
    let mut c: DeviceBuffer<i32> = DeviceBuffer::zeroed(1000)?;
    add_thread_per_element(kernels.launch(1000 / 256, 256), a, a, &mut c)
}
