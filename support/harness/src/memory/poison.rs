use bytemuck::Pod;
use cust::error::CudaResult;
use cust::memory::{DeviceBuffer, DeviceCopy};

/// A buffer for results with every bit set, which as a float is NaN. A fresh buffer often holds
/// zeros or the last variant's answer, so an element that nobody writes could pass for right.
pub fn poisoned<T: Pod + DeviceCopy>(len: usize) -> CudaResult<DeviceBuffer<T>> {
    // SAFETY: it is filled before anything reads it.
    let mut buffer: DeviceBuffer<T> = unsafe { DeviceBuffer::uninitialized(len) }?;
    poison(&mut buffer)?;
    Ok(buffer)
}

/// Makes a used buffer as `poisoned` gives it.
pub fn poison<T: Pod + DeviceCopy>(buffer: &mut DeviceBuffer<T>) -> CudaResult<()> {
    if buffer.is_empty() {
        return Ok(());
    }
    buffer.set_8(0xff)
}
