use bytemuck::Pod;
use cust::error::CudaResult;
use cust::memory::{DeviceBuffer, DeviceCopy};

/// A buffer for results with every bit set, which as a float is NaN. A fresh buffer often holds
/// zeros or the last variant's answer, so an element that nobody writes could pass for right.
pub fn poisoned<T: Pod + DeviceCopy>(len: usize) -> CudaResult<DeviceBuffer<T>> {
    // SAFETY: it is filled before anything reads it.
    let mut buffer = unsafe { DeviceBuffer::uninitialized(len) }?;
    if len > 0 {
        buffer.set_8(0xff)?;
    }
    Ok(buffer)
}
