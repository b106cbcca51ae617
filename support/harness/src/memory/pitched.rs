use std::ptr;

use bytemuck::Pod;
use cust::error::{CudaError, CudaResult};
use cust::memory::{DeviceCopy, DevicePointer};
use cust::sys::{self, CUDA_MEMCPY2D, CUmemorytype};

use warpwise::internal::status;

/// A 2-D array on the device, whose rows the driver has padded as it sees fit.
pub struct PitchedBuffer<T: DeviceCopy> {
    first: DevicePointer<T>,
    pitch: usize,
    width: usize,
    height: usize,
}

impl<T: Pod + DeviceCopy> PitchedBuffer<T> {
    /// Copies in `values`, which is rows of `width` end to end.
    pub fn from_rows(values: &[T], width: usize) -> CudaResult<Self> {
        if width == 0 || !values.len().is_multiple_of(width) {
            return Err(CudaError::InvalidValue);
        }
        let (row_bytes, height) = (width * size_of::<T>(), values.len() / width);
        // The driver asks how many bytes a kernel reads at a time: 4, 8 or 16.
        let access_bytes = align_of::<T>().clamp(4, 16) as u32;
        let (mut address, mut pitch) = (0, 0);
        // SAFETY: both results are writable.
        status(unsafe {
            sys::cuMemAllocPitch_v2(&mut address, &mut pitch, row_bytes, height, access_bytes)
        })?;
        let buffer = Self {
            first: DevicePointer::from_raw(address),
            pitch,
            width,
            height,
        };

        let request = CUDA_MEMCPY2D {
            srcMemoryType: CUmemorytype::CU_MEMORYTYPE_HOST,
            srcHost: values.as_ptr().cast(),
            srcPitch: row_bytes,
            ..buffer.copy_onto_itself()
        };
        // SAFETY: `values` holds exactly the rows described.
        status(unsafe { sys::cuMemcpy2D_v2(&request) })?;
        Ok(buffer)
    }

    /// The rows end to end, without their padding.
    pub fn as_host_vec(&self) -> CudaResult<Vec<T>> {
        let mut values = vec![T::zeroed(); self.width * self.height];
        let request = CUDA_MEMCPY2D {
            dstMemoryType: CUmemorytype::CU_MEMORYTYPE_HOST,
            dstHost: values.as_mut_ptr().cast(),
            dstPitch: self.width * size_of::<T>(),
            ..self.copy_onto_itself()
        };
        // SAFETY: `values` has room for exactly the rows described.
        status(unsafe { sys::cuMemcpy2D_v2(&request) })?;
        Ok(values)
    }

    pub fn as_device_ptr(&self) -> DevicePointer<T> {
        self.first
    }

    /// The bytes from the start of one row to the start of the next.
    pub fn pitch(&self) -> usize {
        self.pitch
    }

    /// A request with this buffer on both sides, for a caller to change one of them.
    fn copy_onto_itself(&self) -> CUDA_MEMCPY2D {
        CUDA_MEMCPY2D {
            srcMemoryType: CUmemorytype::CU_MEMORYTYPE_DEVICE,
            srcDevice: self.first.as_raw(),
            srcPitch: self.pitch,
            srcHost: ptr::null(),
            srcArray: ptr::null_mut(),
            srcXInBytes: 0,
            srcY: 0,
            dstMemoryType: CUmemorytype::CU_MEMORYTYPE_DEVICE,
            dstDevice: self.first.as_raw(),
            dstPitch: self.pitch,
            dstHost: ptr::null_mut(),
            dstArray: ptr::null_mut(),
            dstXInBytes: 0,
            dstY: 0,
            WidthInBytes: self.width * size_of::<T>(),
            Height: self.height,
        }
    }
}

impl<T: DeviceCopy> Drop for PitchedBuffer<T> {
    fn drop(&mut self) {
        // SAFETY: the address came from `cuMemAllocPitch`, and is freed only here.
        unsafe { sys::cuMemFree_v2(self.first.as_raw()) };
    }
}
