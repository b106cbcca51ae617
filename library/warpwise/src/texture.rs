use std::ops::{Deref, DerefMut};
use std::{mem, ptr};

use cust::memory::{DeviceBuffer, DeviceSlice};
use cust::sys::{
    self, CUDA_RESOURCE_DESC, CUDA_TEXTURE_DESC, CUarray_format, CUresourcetype, CUtexObject,
};

use crate::error::{Result, refuse, status};
use crate::gpu::Gpu;

/// A buffer of floats that a kernel can also read as `Texels`. Otherwise it is the buffer.
#[derive(Debug)]
pub struct Texture {
    // Fields drop in order, and the object must go before its memory.
    pub(crate) object: TextureObject,
    /// What the object reads, whatever is done to `buffer`.
    pub(crate) floats: DeviceSlice<f32>,
    buffer: DeviceBuffer<f32>,
    /// Its handle would mean another texture on another thread's device.
    _gpu: Gpu,
}

impl Texture {
    /// C's `cudaCreateTextureObject`, for linear memory.
    pub fn new(buffer: DeviceBuffer<f32>) -> Result<Self> {
        let Some(_gpu) = Gpu::current() else {
            return refuse!("a texture needs an open `Gpu`");
        };
        let (address, bytes): (u64, usize) = (buffer.as_device_ptr().as_raw(), 4 * buffer.len());
        Ok(Self {
            object: TextureObject::new(address, bytes, CUarray_format::CU_AD_FORMAT_FLOAT, 1)?,
            floats: *buffer,
            buffer,
            _gpu,
        })
    }
}

impl Deref for Texture {
    type Target = DeviceSlice<f32>;

    fn deref(&self) -> &DeviceSlice<f32> {
        &self.buffer
    }
}

impl DerefMut for Texture {
    fn deref_mut(&mut self) -> &mut DeviceSlice<f32> {
        &mut self.buffer
    }
}

/// A texture object over any linear memory, which it does not keep alive.
#[derive(Debug)]
pub struct TextureObject {
    /// What a kernel receives.
    pub handle: CUtexObject,
}

impl TextureObject {
    /// Each texel has `channels` of `format`.
    pub fn new(address: u64, bytes: usize, format: CUarray_format, channels: u32) -> Result<Self> {
        // SAFETY: every field, enums too, has a value of zero, which is the driver's default.
        let (mut resource, sampling): (CUDA_RESOURCE_DESC, CUDA_TEXTURE_DESC) =
            unsafe { mem::zeroed() };
        resource.resType = CUresourcetype::CU_RESOURCE_TYPE_LINEAR;
        resource.res.linear.devPtr = address;
        resource.res.linear.format = format;
        resource.res.linear.numChannels = channels;
        resource.res.linear.sizeInBytes = bytes;

        let mut handle: CUtexObject = 0;
        // SAFETY: the descriptors are whole, and a linear texture takes no view.
        status(unsafe { sys::cuTexObjectCreate(&mut handle, &resource, &sampling, ptr::null()) })?;
        Ok(Self { handle })
    }
}

impl Drop for TextureObject {
    fn drop(&mut self) {
        // SAFETY: the driver only looks the handle up.
        unsafe { sys::cuTexObjectDestroy(self.handle) };
    }
}
